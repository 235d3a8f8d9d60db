// The test device behind a driver that fails on request, and counts the memory that it holds.
#pragma once

#include "support/devices.hpp"

#include <atomic>
#include <cstddef>
#include <limits>

namespace test {

enum class fault { none, build, allocation, copy, launch };

struct fault_plan {
    /// After `successes` more calls of that kind, all of them fail until the next arm().
    void arm(fault kind, long successes = 0) {
        successes_left = successes;
        has_struck = false;
        armed = kind;
    }

    /// The limit that kernels report for their blocks. A larger launch fails.
    std::size_t max_threads = std::numeric_limits<std::size_t>::max();

    std::atomic<fault> armed = fault::none;
    std::atomic<long> successes_left = 0;
    std::atomic<bool> has_struck = false;
    std::atomic<int> live_buffers = 0;
};

/// Queues of equal weight, each in a new context. The plan must outlive them.
queue_list make_faulty_queues(fault_plan& plan, std::size_t count);

} // namespace test
