// Edge lists that are made on the devices. They depend on their arguments alone, not on the devices.
#pragma once

#include <vexil/graph/graph.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vex {

/// What a graph's constructor takes.
struct edge_list {
    std::size_t vertices = 0;  ///< how many there are
    vector<vertex_id> sources; ///< the vertex that each edge leaves
    vector<vertex_id> targets; ///< the vertex that it enters
};

/// An R-MAT graph of 2^scale shuffled vertices, with Graph500's probabilities. Loops and repeats occur.
edge_list rmat_edges(const std::vector<backend::command_queue>& queues, unsigned scale,
                     std::size_t edges_per_vertex = 16, std::uint64_t seed = 0);

/// Vertex `y * width + x` has an edge to the next one along each axis. Make the graph undirected for both
/// directions.
edge_list grid_edges(const std::vector<backend::command_queue>& queues, std::size_t width,
                     std::size_t height);

} // namespace vex
