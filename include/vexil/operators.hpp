// The operators of expressions. Types follow C's rules: `2 * ints / 3` stays integral.
#pragma once

#include <vexil/detail/literal.hpp>
#include <vexil/detail/operator_rules.hpp>
#include <vexil/expression.hpp>

#include <array>
#include <concepts>
#include <type_traits>
#include <utility>

namespace vex {

namespace detail {

/// Anything converts to this, more weakly than to any other parameter. Deleted overloads take it, so that a
/// mistake gets one short error in place of a list of candidates.
struct not_a_vector_or_scalar_that_this_operator_accepts {
    template <class T>
    not_a_vector_or_scalar_that_this_operator_accepts(const T&);
};

/// How `target SYMBOL= value` changes an item.
template <fixed_text Symbol, class Target, class Value>
update_rule rule_for() {
    using step = decltype(apply_operator<Symbol>(parameter<typename Target::value_type, 0>(),
                                                 parameter<typename Value::value_type, 1>()));
    return {Symbol.characters, step::structure()};
}

} // namespace detail

#define VEXIL_BINARY_OPERATOR(op)                                      \
    template <>                                                        \
    struct detail::host_operator<detail::text_type<#op>, 2> {          \
        template <class A, class B>                                    \
        static auto on(A a, B b) -> decltype(a op b);                  \
    };                                                                 \
    /** An expression: C's operator, item by item. */                  \
    template <class Left, class Right>                                 \
        requires detail::operator_applies<#op, Left, Right>            \
    decltype(auto) operator op(const Left& left, const Right& right) { \
        return detail::apply_operator<#op>(left, right);               \
    }

#define VEXIL_COMPOUND_OPERATOR(op)                                                                          \
    /** Updates each item, in one kernel. */                                                                 \
    template <detail::lvalue_expression Target, class Value>                                                 \
        requires requires(Target& target, const Value& value) { target = target op value; }                  \
    const std::remove_reference_t<Target>& operator op##=(Target && target, const Value & value) {           \
        if constexpr (detail::vector_node<detail::node_t<Target&>>)                                          \
            target = target op value;                                                                        \
        else                                                                                                 \
            detail::update(                                                                                  \
                detail::lower(detail::as_node(target)), detail::lower_operand(value),                        \
                std::array{detail::rule_for<#op, detail::node_t<Target&>, detail::node_t<const Value&>>()}); \
        return target;                                                                                       \
    }

#define VEXIL_REJECT_OTHER_OPERANDS(op)                                                                 \
    template <expression Left>                                                                          \
    void operator op(const Left&, detail::not_a_vector_or_scalar_that_this_operator_accepts) = delete;  \
    template <expression Right>                                                                         \
    void operator op(detail::not_a_vector_or_scalar_that_this_operator_accepts, const Right&) = delete; \
    template <expression Target>                                                                        \
    void operator op##=(const Target&, detail::not_a_vector_or_scalar_that_this_operator_accepts) = delete;

#define VEXIL_ARITHMETIC_OPERATOR(op) \
    VEXIL_BINARY_OPERATOR(op) VEXIL_COMPOUND_OPERATOR(op) VEXIL_REJECT_OTHER_OPERANDS(op)

#define VEXIL_PREFIX_OPERATOR(op)                             \
    template <>                                               \
    struct detail::host_operator<detail::text_type<#op>, 1> { \
        template <class A>                                    \
        static auto on(A a) -> decltype(op a);                \
    };                                                        \
    template <class E>                                        \
        requires detail::operator_applies<#op, E>             \
    decltype(auto) operator op(const E& operand) {            \
        return detail::apply_operator<#op>(operand);          \
    }

#define VEXIL_STEP_OPERATOR(op)                                                                           \
    template <detail::lvalue_expression E>                                                                \
    [[nodiscard]] decltype(auto) operator op(E&& target) {                                                \
        return detail::apply_to<detail::value_t<E>, detail::addressing<detail::node_kind::prefix, #op>>(  \
            target);                                                                                      \
    }                                                                                                     \
    template <detail::lvalue_expression E>                                                                \
    [[nodiscard]] decltype(auto) operator op(E&& target, int) {                                           \
        return detail::apply_to<detail::value_t<E>, detail::addressing<detail::node_kind::postfix, #op>>( \
            target);                                                                                      \
    }

VEXIL_ARITHMETIC_OPERATOR(+)
VEXIL_ARITHMETIC_OPERATOR(-)
VEXIL_ARITHMETIC_OPERATOR(*)
VEXIL_ARITHMETIC_OPERATOR(/)
VEXIL_ARITHMETIC_OPERATOR(%)
VEXIL_ARITHMETIC_OPERATOR(&)
VEXIL_ARITHMETIC_OPERATOR(|)
VEXIL_ARITHMETIC_OPERATOR(^)
VEXIL_BINARY_OPERATOR(<<)
VEXIL_BINARY_OPERATOR(>>)
VEXIL_COMPOUND_OPERATOR(<<)
VEXIL_COMPOUND_OPERATOR(>>)
VEXIL_BINARY_OPERATOR(<)
VEXIL_BINARY_OPERATOR(>)
VEXIL_BINARY_OPERATOR(<=)
VEXIL_BINARY_OPERATOR(>=)
VEXIL_BINARY_OPERATOR(==)
VEXIL_BINARY_OPERATOR(!=)
VEXIL_BINARY_OPERATOR(&&)
VEXIL_BINARY_OPERATOR(||)
VEXIL_PREFIX_OPERATOR(+)
VEXIL_PREFIX_OPERATOR(-)
VEXIL_PREFIX_OPERATOR(!)
VEXIL_PREFIX_OPERATOR(~)
VEXIL_STEP_OPERATOR(++)
VEXIL_STEP_OPERATOR(--)

#undef VEXIL_BINARY_OPERATOR
#undef VEXIL_COMPOUND_OPERATOR
#undef VEXIL_REJECT_OTHER_OPERANDS
#undef VEXIL_ARITHMETIC_OPERATOR
#undef VEXIL_PREFIX_OPERATOR
#undef VEXIL_STEP_OPERATOR

template <expression E>
    requires std::is_pointer_v<detail::value_t<E>>
decltype(auto) operator*(const E& pointer) {
    return detail::dereference<detail::node_kind::prefix, "*", detail::value_t<E>>(pointer);
}

namespace detail {

using address_operation = addressing<node_kind::prefix, "&">;

/// `&x`: in an expression, the address of the current item; in host code, the address of x, which `Ref`
/// stands for.
template <class Whole, class Item, class Ref>
struct item_address : node<Item*, address_operation, Ref> {
    item_address(Whole* items, const Ref& ref) : item_address::node(std::in_place, ref), whole(items) {}

    operator Whole*() const { return whole; }
    Whole* operator->() const { return whole; }

    Whole* whole;
};

} // namespace detail

template <class Value, class Operation, class... Children>
    requires Operation::is_lvalue
decltype(auto) operator&(const detail::node<Value, Operation, Children...>& target) {
    return detail::apply_to<Value*, detail::address_operation>(target);
}

/// Item by item, `condition ? then : otherwise`.
template <expression_or_scalar Condition, expression_or_scalar Then, expression_or_scalar Otherwise,
          class Result = detail::common_value_t<detail::value_t<Then>, detail::value_t<Otherwise>>>
    requires detail::device_number<detail::value_t<Condition>>
decltype(auto) if_else(const Condition& condition, const Then& then, const Otherwise& otherwise) {
    return detail::apply_to<Result, detail::operation<detail::node_kind::select>>(condition, then, otherwise);
}

/// A condition of a vector type chooses lane by lane.
template <expression_or_scalar Condition, expression_or_scalar Then, expression_or_scalar Otherwise>
    requires detail::cl_vector<detail::value_t<Condition>> &&
             detail::same_width<detail::value_t<Condition>, detail::value_t<Then>, detail::value_t<Otherwise>>
decltype(auto) if_else(const Condition& condition, const Then& then, const Otherwise& otherwise) {
    using branch = detail::common_number_t<detail::value_t<Then>, detail::value_t<Otherwise>>;
    using result = detail::widened_t<detail::lane_t<branch>, detail::value_t<Condition>>;
    return detail::apply_to<result, detail::operation<detail::node_kind::builtin, "select">>(
        detail::converted_to<result>(otherwise), detail::converted_to<result>(then),
        detail::converted_to<detail::truth_t<result>>(detail::as_node(condition) != detail::literal_zero()));
}

/// Converts each item, as a C cast does.
template <detail::device_value T, detail::expression_of<T> E>
decltype(auto) cast(const E& value) {
    if constexpr (std::same_as<T, bool>)
        return detail::as_node(value) != 0;
    else
        return detail::converted_to<T>(value);
}

} // namespace vex
