// What an operator makes of each kind of operand. A rule that applies has a `result` and an `apply`.
#pragma once

#include <vexil/compiled/describe/complex_info.hpp>
#include <vexil/detail/result_types.hpp>
#include <vexil/expression.hpp>

#include <string_view>
#include <type_traits>
#include <utility>

namespace vex::detail {

template <class T, class E>
decltype(auto) converted_to(const E& value) {
    return detail::apply_to<T, operation<node_kind::cast>>(value);
}

template <fixed_text Name>
struct complex_operation : text_type<Name> {
    static constexpr bool is_lvalue = false;

    static expr describe(const type_ref& result, std::vector<expr> operands) {
        return make_complex_node(Name.characters, result, std::move(operands));
    }
};

template <fixed_text Name, class Result, class... E>
decltype(auto) apply_to_complex(const E&... operands) {
    return detail::apply_to<Result, complex_operation<Name>>(
        detail::converted_to<in_common_precision_t<value_t<E>, value_t<E>...>>(operands)...);
}

template <fixed_text Symbol, fixed_text... Choices>
inline constexpr bool is_among = ((std::string_view(Symbol.characters) == Choices.characters) || ...);

template <fixed_text Symbol>
inline constexpr bool gives_truth = is_among<Symbol, "<", ">", "<=", ">=", "==", "!=", "&&", "||", "!">;

/// operators.hpp specialises this with the declaration of a static `on(operands...)`, which has the result
/// that the operator has in C++.
template <class Symbol, std::size_t Arity>
struct host_operator;

template <class Symbol, class... T>
using host_result_t =
    storable_t<std::remove_cvref_t<decltype(host_operator<Symbol, sizeof...(T)>::on(std::declval<T>()...))>>;

template <class Symbol, class... T>
concept host_can_apply = requires { typename host_result_t<Symbol, T...>; };

template <fixed_text Symbol, class Result>
struct spelled_operator {
    using result = Result;

    template <class... E>
    static decltype(auto) apply(const E&... operands) {
        constexpr node_kind kind = sizeof...(E) == 1 ? node_kind::prefix : node_kind::infix;
        return detail::apply_to<Result, operation<kind, Symbol>>(operands...);
    }
};

/// There is none for a VEX_STRUCT, whose host operators do not reach the device.
template <class Symbol, class... T>
struct operator_rule {};

template <class Symbol, class... T>
    requires(std::is_scalar_v<T> && ...) && (!opaque_type<T> && ...) && host_can_apply<Symbol, T...>
struct operator_rule<Symbol, T...> : spelled_operator<Symbol::text, host_result_t<Symbol, T...>> {};

/// Reals of 16 bits work as floats.
template <class Symbol, class... T>
    requires(narrow_number<T> || ...) &&
            requires { typename operator_rule<Symbol, computed_t<T>...>::result; }
struct operator_rule<Symbol, T...> : operator_rule<Symbol, computed_t<T>...> {
    template <class... E>
    static decltype(auto) apply(const E&... operands) {
        return operator_rule<Symbol, computed_t<T>...>::apply(
            detail::converted_to<computed_t<T>>(operands)...);
    }
};

/// Vector types work in their common type, and a shift in that of its left operand.
template <class Symbol, class First, class... Rest>
    requires(cl_vector<First> || ... || cl_vector<Rest>) && same_width<First, Rest...> &&
            host_can_apply<Symbol, lane_t<First>, lane_t<Rest>...>
struct operator_rule<Symbol, First, Rest...> {
    static constexpr bool shifts = is_among<Symbol::text, "<<", ">>">;
    using common =
        std::conditional_t<shifts, widened_t<lane_t<First>, First, Rest...>, common_number_t<First, Rest...>>;
    using result = std::conditional_t<gives_truth<Symbol::text>, truth_t<common>, common>;

    // A number stays one: a program header's operator for two vectors may mean something else.
    template <class T>
    using operand = std::conditional_t<cl_vector<T>, common, lane_t<common>>;

    template <class Left, class... Right>
    static decltype(auto) apply(const Left& left, const Right&... right) {
        return spelled_operator<Symbol::text, result>::apply(
            detail::converted_to<std::conditional_t<shifts, common, operand<First>>>(left),
            detail::converted_to<operand<Rest>>(right)...);
    }
};

template <class Symbol, class... T>
    requires complex_operands<T...> && is_among<Symbol::text, "+", "-", "*", "/", "==", "!=">
struct operator_rule<Symbol, T...> {
    using result = std::conditional_t<gives_truth<Symbol::text>, int, common_value_t<T...>>;

    template <class... E>
    static decltype(auto) apply(const E&... operands) {
        return detail::apply_to_complex<Symbol::text, result>(operands...);
    }
};

/// Where the host cannot say, the guess is the right operand's type, as in a matrix times a vector, unless
/// that is a plain number.
template <class Symbol, class... T>
struct opaque_result {
    using last = typename decltype((std::type_identity<T>(), ...))::type;
    using type =
        std::conditional_t<gives_truth<Symbol::text>, int, typename first_compound<last, T...>::type>;
};

template <class Symbol, class... T>
    requires device_value<host_result_t<Symbol, T...>> || std::is_pointer_v<host_result_t<Symbol, T...>>
struct opaque_result<Symbol, T...> : std::type_identity<host_result_t<Symbol, T...>> {};

template <class Symbol, class... T>
    requires opaque_operands<T...>
struct operator_rule<Symbol, T...>
    : spelled_operator<Symbol::text, typename opaque_result<Symbol, T...>::type> {};

template <fixed_text Symbol, class... E>
concept operator_applies = (expression<E> || ...) && (expression_or_scalar<E> && ...) &&
                           requires { typename operator_rule<text_type<Symbol>, value_t<E>...>::result; };

template <fixed_text Symbol, class... E>
decltype(auto) apply_operator(const E&... operands) {
    return operator_rule<text_type<Symbol>, value_t<E>...>::apply(operands...);
}

} // namespace vex::detail
