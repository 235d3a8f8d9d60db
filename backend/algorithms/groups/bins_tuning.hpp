// Chooses how the bins engine runs. As in tuning.hpp, no choice depends on a timing.
#pragma once

#include "launch/tuning.hpp"

#include <cstddef>

namespace vex::detail {

/// Each has a kernel file of its name.
enum class bin_method {
    chunks,  ///< on a CPU: a bin set per worker
    atomics, ///< on a GPU, where the order of the items does not matter: one bin set
    threads  ///< on a GPU otherwise: a bin set per thread, so only few bins
};

struct bin_workload {
    workload items; ///< with the size of a total as its accumulator
    bool takes_atomics = false;
    bool marks = true;
    bool rounds = false; ///< a long fold would lose digits
    bool commutes = false;
    bool gathers = false; ///< an item reads through a permutation
};

struct bin_plan {
    bin_method method;
    launch_plan launch;
    std::size_t stretches = 1; ///< into which the items are cut
    std::size_t stretch = 0;   ///< items in each
    std::size_t counters = 0;  ///< in shared memory: for a block with atomics, or else for a thread

    bool interleaves = false; ///< the threads of a block take items in turn

    // With atomics; see their kernel.
    bool direct = true;
    unsigned windows = 1;
    unsigned copy_shift = 0;
};

bin_plan plan_bins(const backend::command_queue& queue, const bin_workload& work, std::size_t size,
                   std::size_t bins);

/// The most bins with which a bin set beats a sort of `size` items. Only `threads` cannot go beyond that.
std::size_t most_bins_for(const backend::command_queue& queue, const bin_workload& work, std::size_t size);

/// A launch whose threads each go through many packs, `rows` at a time.
launch_plan plan_stream(const backend::command_queue& queue, const workload& work, unsigned gpu_threads,
                        unsigned thread_bytes);

} // namespace vex::detail
