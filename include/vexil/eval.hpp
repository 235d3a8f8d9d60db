// Expressions that are run for their effects.
#pragma once

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/detail/tuples.hpp>
#include <vexil/expression.hpp>

#include <cstddef>
#include <tuple>
#include <vector>

namespace vex {

/// Evaluates each item once, in no particular order, and stores nothing: `eval(atomic_add(&counts, 1))`.
template <expression_or_scalar E>
void eval(const E& value) {
    detail::evaluate(detail::lower(detail::as_node(value)));
}

/// Queue d takes the items from `partition[d]` up to `partition[d + 1]`. The expression needs no size of its
/// own, but its vectors must be partitioned so.
template <expression_or_scalar E>
void eval(const E& value, const std::vector<backend::command_queue>& queues,
          const std::vector<std::size_t>& partition) {
    detail::evaluate(detail::lower(detail::as_node(value)), detail::layout{queues, partition});
}

/// The queues of the first operand that has any, and the size of the first that has one; none and 0
/// otherwise. It takes an expression, or a tuple of them.
template <class E>
    requires expression_or_scalar<E> || detail::columns<const E>
std::tuple<std::vector<backend::command_queue>, std::size_t> expression_properties(const E& value) {
    if constexpr (expression_or_scalar<E>)
        return detail::properties_of(detail::lower_component(detail::as_node(value), 0));
    else
        return detail::properties_of(detail::lower_component(detail::as_columns(value), 0));
}

} // namespace vex
