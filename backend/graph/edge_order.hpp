// Values in the order in which the edges were given, which is seldom the graph's.
#pragma once

#include "graph/structure.hpp"

namespace vex::detail {

/// The bytes of a vector's first items, enough to know it again.
std::string first_values_of(const vector_storage& values);

/// Whether `given`, the first values of the input, tell its order from that of the `ordered` values.
bool tells_orders_apart(const std::string& given, const vector_storage& ordered);

/// Throws unless the vector has a weight for each edge. It also throws if it begins as the values from which
/// the graph was made, and so is in their order.
void require_edge_order(const char* algorithm, const graph<>& g, const term& weights);

} // namespace vex::detail
