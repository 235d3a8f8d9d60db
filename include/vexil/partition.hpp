// How a vector is shared among devices.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <bit>
#include <cstddef>
#include <functional>
#include <vector>

namespace vex {

/// The offsets at which each queue's contiguous share of `size` items begins, then `size`. Shares follow the
/// queues' weights. Inner boundaries are multiples of 16, so a share may be empty.
std::vector<std::size_t> partition(std::size_t size, const std::vector<backend::command_queue>& queues);

/// Sets the function that weighs a queue. Each queue is weighed once, when it first shares a vector, so
/// vectors of one size on one list of queues always agree.
void set_partitioning(std::function<double(const backend::command_queue&)> weight);

/// The weight that gives every queue the same share.
double equal_weights(const backend::command_queue& queue);

/// The default weight: an estimate from the device's properties. Nothing is timed, so results repeat.
double device_vector_perf(const backend::command_queue& queue);

// Rounds sizes up.

/// The least multiple of `multiple` that is not below `size`.
constexpr std::size_t alignup(std::size_t size, std::size_t multiple = 16) {
    return size % multiple == 0 ? size : size - size % multiple + multiple;
}

/// The least power of two that is not below `size`; 0 for 0.
constexpr std::size_t nextpow2(std::size_t size) {
    return size == 0 ? 0 : std::bit_ceil(size);
}

} // namespace vex
