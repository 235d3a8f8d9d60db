// The first half of building a graph: its edges are checked, put in order and dealt out to the devices.
#pragma once

#include <vexil/graph/graph.hpp>

#include <cstdint>

namespace vex::detail {

/// The key of an edge has its target above its source, so that sorting keys gives the order of the edges.
inline constexpr int target_shift = 32;

/// Each partition of the keys has the edges that enter that partition of the vertices. The ordered values, if
/// any, are laid out alike.
vector<std::uint64_t> sorted_edge_keys(const layout& vertices, const given_edges& edges,
                                       const graph_options& options);

} // namespace vex::detail
