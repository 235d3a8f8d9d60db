// Expressions that are run for their effects.
#pragma once

#include <vexil/detail/view_primitives.hpp>
#include <vexil/expression.hpp>

#include <cstddef>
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

} // namespace vex
