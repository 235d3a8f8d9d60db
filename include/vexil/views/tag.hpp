// Operands and values that an expression uses more than once.
#pragma once

#include <vexil/expression.hpp>
#include <vexil/operators.hpp>

#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace vex {

namespace detail {

template <std::size_t Number, bool IsLvalue>
struct tagging {
    static constexpr bool is_lvalue = IsLvalue;

    static expr describe(const type_ref&, const std::vector<expr>& children) { return children.front(); }
    static void note(const collector& into, std::size_t first, const expr_node& whole, const expr&) {
        into.note_tag(first, whole, Number);
    }
};

template <std::size_t Number>
struct keeping : tagging<~Number, false> {
    static expr describe(const type_ref& type, std::vector<expr> children) {
        return make_node(node_kind::temporary, type, std::to_string(Number), std::move(children));
    }
};

} // namespace detail

/// Operands with one tag and the same data share a kernel parameter, and are loaded once. Where the data
/// differs, each keeps its own. The result can be assigned to if the operand can.
template <std::size_t Number, expression_or_scalar E>
decltype(auto) tag(E&& operand) {
    using mark = detail::tagging<Number, detail::node_t<E&>::is_lvalue>;
    return detail::apply_to<detail::value_t<E&>, mark>(operand);
}

/// Evaluates `value` once per item, before the expression that it is part of, however often it appears there.
/// Temporaries are one if they have the same number, form and data. `T`, if given, is the type to convert to.
template <std::size_t Number, class T = void, expression_or_scalar E>
    requires std::is_void_v<T> || detail::expression_of<E, T>
decltype(auto) make_temp(const E& value) {
    using mark = detail::keeping<Number>;
    if constexpr (std::is_void_v<T>)
        return detail::apply_to<detail::value_t<const E&>, mark>(value);
    else
        return detail::apply_to<detail::storable_t<T>, mark>(vex::cast<T>(value));
}

} // namespace vex
