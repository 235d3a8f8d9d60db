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
push_batch plan_lone_push(const backend::command_queue& queue);

/// For the in-edges that the tiles of a pull have left.
push_batch plan_long_rows(const backend::command_queue& queue);

/// A thread of a tile searches for `rows` vertices in step, and tries `pack` edges of each at once.
launch_plan plan_pull(const backend::command_queue& queue);

/// How many of a vertex's in-edges the thread of a tile tries, before it leaves the rest to many.
unsigned edges_to_pull_alone(const tile_shape& shape);

/// Whether `relax` keeps near and far piles, on a device that has so many edges.
bool keeps_piles(const backend::command_queue& queue, std::size_t edges);

/// How many edges a phase of `relax` should visit, if so many vertices are in the far pile.
std::size_t edges_of_phase(const backend::command_queue& queue, std::size_t piled);

/// Whether a walk that has made so many visits should copy the lengths of all the edges.
bool is_worth_ordering_lengths(std::size_t visits, std::size_t edges);

double first_width(double typical_length, std::size_t vertices, std::size_t edges);

/// The last phase `visited` so many edges, and its least value was `gap` above the limit before it.
double next_width(double width, double gap, std::size_t visited, std::size_t wanted);

/// For a CPU's kernels, in which a thread takes `rows` vertices.
launch_plan plan_vertex_chunks(const backend::command_queue& queue);

// For betweenness, in which a block takes a search.
launch_plan plan_searches(const backend::command_queue& queue);
std::size_t searches_at_once(const backend::command_queue& queue, std::size_t vertices);
std::size_t searches_per_launch(const backend::command_queue& queue, std::size_t vertices, std::size_t edges);

/// For Louvain's method, in which a thread takes `rows` vertices of a batch.
launch_plan plan_moves(const backend::command_queue& queue);

} // namespace vex::detail
