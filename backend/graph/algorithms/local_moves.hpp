// The first half of a level of Louvain's method.
#pragma once

#include <vexil/graph/graph.hpp>

#include <cstdint>

namespace vex::detail {

/// An undirected graph, with each edge in both directions. Its weights are integers, so no sum depends on its
/// order, and they add up to less than 2^62.
struct weighted_edges {
    vector<std::uint64_t> keys;      ///< ascending; a partition's enter that partition of the vertices
    vector<std::uint64_t> weights;   ///< laid out as the keys
    vector<std::uint64_t> strengths; ///< for each vertex, the weight of its edges, and of those within it
};

struct grouped_vertices {
    vector<vertex_id> communities; ///< labels, which are vertices
    vector<std::uint64_t> totals;  ///< for each vertex, the strength of its whole community
};

/// Starts each vertex in a community of its own, and moves vertices while that raises the modularity.
grouped_vertices move_vertices(const weighted_edges& level, double resolution);

} // namespace vex::detail
