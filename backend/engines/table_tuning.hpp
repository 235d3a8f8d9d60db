// Chooses how the table engine runs. As in tuning.hpp, no choice depends on a timing.
#pragma once

#include "engines/tuning.hpp"

#include <cstddef>

namespace vex::detail {

/// Each has a kernel file of its name.
enum class table_method {
    chunks,  ///< on a CPU: a table per worker
    atomics, ///< on a GPU, where the order of the items does not matter: one table
    threads  ///< on a GPU otherwise: a table per thread, so only few slots
};

struct table_workload {
    workload items; ///< with the size of a total as its accumulator
    bool takes_atomics = false;
    bool marks = true;
    bool rounds = false; ///< a long fold would lose digits
    bool commutes = false;
    bool gathers = false; ///< an item reads through a permutation
};

struct table_plan {
    table_method method;
    launch_plan launch;
    std::size_t stretches = 1; ///< into which the items are cut
    std::size_t stretch = 0;   ///< items in each
    std::size_t cells = 0;     ///< in shared memory: for a block with atomics, or else for a thread

    bool interleaves = false; ///< the threads of a block take items in turn

    // With atomics; see their kernel.
    bool direct = true;
    unsigned windows = 1;
    unsigned copy_shift = 0;
};

table_plan plan_table(const backend::command_queue& queue, const table_workload& work, std::size_t size,
                      std::size_t slots);

/// The most slots with which a table beats a sort of `size` items. Only `threads` cannot go beyond that.
std::size_t most_table_slots(const backend::command_queue& queue, const table_workload& work,
                             std::size_t size);

/// A launch whose threads each go through many packs, `rows` at a time.
launch_plan plan_stream(const backend::command_queue& queue, const workload& work, unsigned gpu_threads,
                        unsigned thread_bytes);

} // namespace vex::detail
