// An edge expression has one item for each edge of a graph. Besides vectors of that size, it may read
// expressions with one item for each vertex, at either end of the edge.
#pragma once

#include <vexil/graph/graph.hpp>

namespace vex {

namespace detail {

enum class edge_side { source, target };

/// To the expression around it, a permutation of a vector. The operator that takes the expression supplies
/// the data.
expr edge_end_structure(const type_ref& item);
void add_edge_end(const collector& into, edge_side side, term items);

template <edge_side Side, class Items>
struct edge_end : node_base {
    using value_type = typename Items::value_type;

    static const expr& structure() {
        static const immortal<expr> description{edge_end_structure(type_of<value_type>())};
        return *description;
    }

    void collect(const collector& into) const { add_edge_end(into, Side, detail::lower(items)); }

    Items items;
};

} // namespace detail

/// For each edge, the item of the vertex that it leaves.
template <expression E>
const detail::edge_end<detail::edge_side::source, detail::node_t<const E&>> at_source(const E& items) {
    return {{}, detail::as_node(items)};
}

/// For each edge, the item of the vertex that it enters.
template <expression E>
const detail::edge_end<detail::edge_side::target, detail::node_t<const E&>> at_target(const E& items) {
    return {{}, detail::as_node(items)};
}

} // namespace vex
