#pragma once

#include <vexil/detail/tuples.hpp>
#include <vexil/detail/view_primitives.hpp>

#include <cstddef>
#include <tuple>
#include <vector>

namespace vex {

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
