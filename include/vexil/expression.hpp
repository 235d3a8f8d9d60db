// Expression templates. A node knows its item type, describes its structure once per C++ type, and lists
// its operands on each use; the compiled library does the rest.
#pragma once

#include <vexil/detail/immortal.hpp>
#include <vexil/detail/primitives.hpp>
#include <vexil/detail/term.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <utility>

namespace vex {

template <class T>
class vector;

/// The base of vectors and of expression nodes. It lets argument-dependent lookup find their operators.
struct expression_base {};

/// A vector, or an expression that is evaluated item by item.
template <class E>
concept expression = std::derived_from<std::remove_cvref_t<E>, expression_base>;

/// What an operator or a function accepts: an expression, or a scalar that the device knows.
template <class E>
concept expression_or_scalar = expression<E> || detail::device_value<std::remove_cvref_t<E>>;

namespace detail {

/// Kernels neither take nor store `bool`.
template <class T>
using storable_t = std::conditional_t<std::same_as<T, bool>, int, T>;

template <node_kind Kind, class Item, class Value = Item>
struct leaf : expression_base {
    using value_type = Value;
    static constexpr std::size_t operand_count = 1;
    static constexpr bool is_lvalue = false;

    static const expr& structure() {
        static const immortal<expr> description{make_leaf(Kind, type_of<Item>())};
        return *description;
    }
};

template <class T>
struct scalar : leaf<node_kind::scalar, T> {
    explicit scalar(const T& held) : value(held) {}
    void collect(std::vector<operand>& operands) const {
        operands.push_back({.value = std::addressof(value)});
    }

    T value;
};

/// `Vector` is a vector<T>, const unless the expression may write to it.
template <class Vector>
struct vector_ref : leaf<node_kind::vector, typename Vector::value_type> {
    static constexpr bool is_lvalue = !std::is_const_v<Vector>;

    explicit vector_ref(Vector* referred) : target(referred) {}

    void collect(std::vector<operand>& operands) const {
        operands.push_back({.vector = &target->storage()});
        if constexpr (is_lvalue) operands.back().resizable = &target->storage();
    }

    Vector* target;
};

template <class T>
vector_ref<vector<T>> refer_to(vector<T>& items) {
    return vector_ref<vector<T>>(std::addressof(items));
}

template <class T>
vector_ref<const vector<T>> refer_to(const vector<T>& items) {
    return vector_ref<const vector<T>>(std::addressof(items));
}

template <class V>
concept is_vector = requires(V& items) { detail::refer_to(items); };

/// The node that stands for an operand: vectors are held by reference, everything else by value.
template <expression_or_scalar E>
auto as_node(E&& operand) {
    if constexpr (is_vector<E>)
        return detail::refer_to(operand);
    else if constexpr (expression<E>)
        return std::remove_cvref_t<E>(operand);
    else
        return scalar<storable_t<std::remove_cvref_t<E>>>(operand);
}

template <class E>
using node_t = decltype(as_node(std::declval<E>()));

template <class E>
using value_t = typename node_t<E>::value_type;

template <class E>
concept lvalue_expression = expression<E> && node_t<E>::is_lvalue;

/// The node must outlive the term, which points to its scalars.
template <class Node>
term lower(const Node& node) {
    term lowered{Node::structure(), {}};
    lowered.operands.reserve(Node::operand_count);
    node.collect(lowered.operands);
    return lowered;
}

/// Whether the device can turn a `From` into a `To`.
template <class From, class To>
concept converts_to = std::same_as<From, To> || (device_number<From> && device_number<To>) ||
                      (std::convertible_to<From, To> && !described_struct<From> && !described_struct<To>);

template <class E, class T>
concept expression_of = expression_or_scalar<E> && converts_to<value_t<E>, T>;

template <std::size_t N>
struct fixed_text {
    constexpr fixed_text(const char (&literal)[N]) { std::copy_n(literal, N, characters); }
    char characters[N]{};
};

enum class category { rvalue, lvalue };

/// A node that its kind and a fixed text describe.
template <node_kind Kind, fixed_text Text = "", category Category = category::rvalue>
struct operation {
    static constexpr bool is_lvalue = Category == category::lvalue;

    static expr describe(const type_ref& type, std::vector<expr> children) {
        return make_node(Kind, type, Text.characters, std::move(children));
    }
};

template <class Value, class Operation, class... Children>
struct node;

/// Nodes are returned const, so that `std::tie(x + y, x - y)` binds to them.
template <class Value, class Operation, class... Operands>
const node<Value, Operation, node_t<Operands>...> apply_to(Operands&&... operands) {
    return node<Value, Operation, node_t<Operands>...>(std::in_place,
                                                       as_node(std::forward<Operands>(operands))...);
}

/// `p[i]` and `*p` can be assigned to unless they point to const.
template <node_kind Kind, fixed_text Text, class Pointer, class... Operands>
decltype(auto) dereference(const Operands&... operands) {
    using pointee = std::remove_pointer_t<Pointer>;
    constexpr category kind = std::is_const_v<pointee> ? category::rvalue : category::lvalue;
    return apply_to<std::remove_const_t<pointee>, operation<Kind, Text, kind>>(operands...);
}

template <class Value, class Operation, class... Children>
struct node : expression_base {
    using value_type = Value;
    static constexpr std::size_t operand_count = (0 + ... + Children::operand_count);
    static constexpr bool is_lvalue = Operation::is_lvalue;

    explicit node(std::in_place_t, const Children&... operands) : children(operands...) {}
    node(const node&) = default;

    static const expr& structure() {
        static const immortal<expr> description{
            Operation::describe(type_of<Value>(), {Children::structure()...})};
        return *description;
    }

    void collect(std::vector<operand>& operands) const {
        std::apply([&](const Children&... child) { (child.collect(operands), ...); }, children);
    }

    /// Assignment stores items; it never rebinds the node.
    template <expression_of<Value> E>
        requires is_lvalue
    const node& operator=(const E& value) const {
        assign(lower(*this), lower(as_node(value)));
        return *this;
    }

    const node& operator=(const node& value) const
        requires is_lvalue
    {
        assign(lower(*this), lower(value));
        return *this;
    }

    template <expression_or_scalar Index>
        requires std::is_pointer_v<Value> && std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        return dereference<node_kind::subscript, "", Value>(*this, index);
    }

    std::tuple<Children...> children;
};

} // namespace detail
} // namespace vex
