// An edge expression has one item for each edge of a graph. Besides vectors of that size, it may read
// expressions with one item for each vertex, at either end of the edge.
#pragma once

#include <vexil/graph/graph.hpp>

#include <memory>

namespace vex {

namespace detail {

/// To the expression around it, a permutation of a vector. The operator that takes the expression binds
/// both operands; until then each holds the term of the vertices' items.
template <slot_role End, class Items>
struct edge_end : node_base {
    using value_type = typename Items::value_type;
    static constexpr std::size_t operand_count = 2;

    static const expr& structure() {
        static const immortal<expr> description{
            make_node(node_kind::gather, type_of<value_type>(), "",
                      {make_leaf(node_kind::vector, type_of<vertex_id>()),
                       make_leaf(node_kind::vector, type_of<value_type>(), End)})};
        return *description;
    }

    void collect(const collector& into) const {
        const auto lowered = std::make_shared<const term>(detail::lower(items));
        for (std::size_t n = 0; n < operand_count; ++n)
            into.add({.value = lowered.get(), .owner = lowered});
    }

    Items items;
};

} // namespace detail

/// For each edge, the item of the vertex that it leaves.
template <expression E>
const detail::edge_end<detail::slot_role::edge_source, detail::node_t<const E&>> at_source(const E& items) {
    return {{}, detail::as_node(items)};
}

/// For each edge, the item of the vertex that it enters.
template <expression E>
const detail::edge_end<detail::slot_role::edge_target, detail::node_t<const E&>> at_target(const E& items) {
    return {{}, detail::as_node(items)};
}

} // namespace vex
