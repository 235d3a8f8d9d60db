// Operands and values that an expression uses more than once.
#pragma once

#include <vexil/expression.hpp>
#include <vexil/operators.hpp>

#include <cstddef>
#include <type_traits>
#include <vector>

namespace vex {

namespace detail {

template <auto Mark, std::size_t Number, bool IsLvalue>
struct marking {
    static constexpr bool is_lvalue = IsLvalue;

    static expr describe(const type_ref&, const std::vector<expr>& children) {
        return Mark(Number, children.front());
    }
};

} // namespace detail

/// Operands with one tag and the same data share a kernel parameter, and are loaded once. Where the data
/// differs, each keeps its own. The result can be assigned to if the operand can.
template <std::size_t Number, expression_or_scalar E>
decltype(auto) tag(E&& operand) {
    using mark = detail::marking<detail::make_tagged, Number, detail::node_t<E&>::is_lvalue>;
    return detail::apply_to<detail::value_t<E&>, mark>(operand);
}

/// Evaluates `value` once per item, before the expression that it is part of, however often it appears there.
/// Temporaries are one if they have the same number, form and data. `T`, if given, is the type to convert to.
template <std::size_t Number, class T = void, expression_or_scalar E>
    requires std::is_void_v<T> || detail::expression_of<E, T>
decltype(auto) make_temp(const E& value) {
    using mark = detail::marking<detail::make_temporary, Number, false>;
    if constexpr (std::is_void_v<T>)
        return detail::apply_to<detail::value_t<const E&>, mark>(value);
    else
        return detail::apply_to<detail::storable_t<T>, mark>(vex::cast<T>(value));
}

} // namespace vex
