// Turns an edge expression into terms that engines can read.
#pragma once

#include "graph/edge_selection.hpp"

namespace vex::detail {

/// Checks the operands, and binds those of at_source and at_target to copies of the vertices' items. Item e
/// of the result is that of edge e, if the set has that edge.
term bind_edge_ends(const char* operation, const edge_set& edges, term values);

/// What bind_edge_ends returned, on one device. Item k is that of the k-th edge of the set there.
term edge_values_in(const edge_set& edges, const term& bound, std::size_t part);

} // namespace vex::detail
