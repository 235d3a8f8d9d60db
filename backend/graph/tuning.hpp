// Chooses directions and shapes. As in launch/tuning.hpp, timings play no part.
#pragma once

#include "launch/tuning.hpp"

#include <cstddef>

namespace vex::detail {

/// Up to this many edges of a frontier are listed and sorted; more are found by testing every edge.
std::size_t most_edges_to_sort(std::size_t edges);

/// A traversal pulls if its frontier has more edges than this.
std::size_t most_edges_to_push(std::size_t vertices, std::size_t unexplored_edges);

/// How the next steps of a frontier are pushed.
struct push_batch {
    launch_plan plan;
    std::size_t blocks;
    unsigned launches;
    unsigned steps_per_launch; ///< above 1 only if one thread does all the work
    std::size_t most_edges;    ///< a larger frontier needs another plan
};

inline constexpr unsigned longest_batch = 256;

/// `earlier_steps` have been pushed in a row, so about as many more are likely.
push_batch plan_push(const backend::command_queue& queue, std::size_t frontier_edges,
                     std::size_t earlier_steps);

/// For the in-edges that the tiles of a pull have left.
push_batch plan_long_rows(const backend::command_queue& queue);

/// A thread of a tile searches for `rows` vertices in step, and tries `pack` edges of each at once.
launch_plan plan_pull(const backend::command_queue& queue);

/// How many of a vertex's in-edges the thread of a tile tries, before it leaves the rest to many.
unsigned edges_to_pull_alone(const tile_shape& shape);

} // namespace vex::detail
