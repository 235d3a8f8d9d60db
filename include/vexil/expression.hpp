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

/// Makes an operand of a type of your own. Specialise it with a static `as_expression(operand)`, which
/// returns the expression that stands for it.
template <class T>
struct operand_traits {};

namespace detail {

template <class E>
concept adapted_operand =
    requires(E& operand) { operand_traits<std::remove_cvref_t<E>>::as_expression(operand); };

} // namespace detail

/// What an operator or a function accepts: an expression, or a scalar that the device knows.
template <class E>
concept expression_or_scalar =
    expression<E> || detail::device_value<std::remove_cvref_t<E>> || detail::adapted_operand<E>;

namespace detail {

/// Receives the operands of a node, in the order of its slots.
struct collector {
    void add(operand next) const { operands.push_back(std::move(next)); }

    std::vector<operand>& operands;
    std::size_t component = 0; ///< which one to take from each multivector
    bool is_assigned = false;  ///< the term goes straight to `assign`, as its value
};

/// A node also has `value_type`, `operand_count`, `structure()` and `collect(const collector&)`.
struct node_base : expression_base {
    static constexpr bool is_lvalue = false;

    /// Of the multivectors within it, or 0 if there are none. All components have the one structure.
    static constexpr std::size_t components = 0;
};

template <class... Nodes>
constexpr std::size_t components_of() {
    constexpr std::size_t most = std::max({std::size_t{0}, Nodes::components...});
    static_assert(((Nodes::components == 0 || Nodes::components == most) && ...),
                  "the multivectors of an expression must have the same number of components");
    return most;
}

/// Kernels neither take nor store `bool`.
template <class T>
using storable_t = std::conditional_t<std::same_as<T, bool>, int, T>;

template <node_kind Kind, class Item, class Value = Item>
struct leaf : node_base {
    using value_type = Value;
    static constexpr std::size_t operand_count = 1;

    static const expr& structure() {
        static const immortal<expr> description{make_leaf(Kind, type_of<Item>())};
        return *description;
    }
};

template <class T>
struct scalar : leaf<node_kind::scalar, T> {
    explicit scalar(const T& held) : value(held) {}
    void collect(const collector& into) const { into.add({.value = std::addressof(value)}); }

    T value;
};

/// `Vector` is a vector<T>, const unless the expression may write to it.
template <class Vector>
struct vector_ref : leaf<node_kind::vector, typename Vector::value_type> {
    static constexpr bool is_lvalue = !std::is_const_v<Vector>;

    explicit vector_ref(Vector* referred) : target(referred) {}

    void collect(const collector& into) const {
        into.add({.vector = &target->storage()});
        if constexpr (is_lvalue) into.operands.back().resizable = &target->storage();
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
    if constexpr (adapted_operand<E>)
        return detail::as_node(operand_traits<std::remove_cvref_t<E>>::as_expression(operand));
    else if constexpr (is_vector<E>)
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

template <class E>
concept condition = expression<E> && std::is_arithmetic_v<value_t<const E&>>;

template <class E>
concept integer_expression = expression<E> && std::integral<value_t<const E&>>;

template <class Node>
concept vector_node = requires(const Node& node) { node.target->storage(); };

/// A temporary that owns its items would take the results with it.
template <class V>
inline constexpr bool is_temporary_copy = is_vector<V> && !std::is_reference_v<V> && !adapted_operand<V>;

/// A vector or a sub-range that a call can store to.
template <class V>
concept output_vector = is_vector<V> && !is_temporary_copy<V> && lvalue_expression<V&>;

template <class V>
concept integer_output = output_vector<V> && std::integral<value_t<V>>;

/// The node must outlive the term, which points to its scalars.
template <class Node>
term lower_component(const Node& node, std::size_t component, bool is_assigned = false) {
    term lowered{Node::structure(), {}};
    lowered.operands.reserve(Node::operand_count);
    node.collect({lowered.operands, component, is_assigned});
    if (lowered.structure->adapts_to_data) specialise(lowered);
    return lowered;
}

template <class Node>
term lower(const Node& node) {
    static_assert(Node::components == 0, "a vector is expected here, and this is a multivector expression");
    return detail::lower_component(node, 0);
}

/// Every assignment ends here. With `queues`, it runs on those in place of the target's own.
template <class Target, class Value>
void assign_node(const Target& target, const Value& value, const queue_list& queues = {}) {
    static_assert(Value::components == 0, "a multivector expression cannot be assigned to a vector");
    assign(lower(target), detail::lower_component(value, 0, true), queues);
}

/// Whether the device can turn a `From` into a `To`.
template <class From, class To>
concept converts_to =
    std::same_as<From, To> || (device_number<From> && device_number<To>) || converts_on_device<From, To> ||
    (std::convertible_to<From, To> && !described_struct<From> && !described_struct<To>);

template <class E, class T>
concept expression_of = expression_or_scalar<E> && converts_to<value_t<E>, T>;

template <std::size_t N>
struct fixed_text {
    constexpr fixed_text(const char (&literal)[N]) { std::copy_n(literal, N, characters); }
    char characters[N]{};
};

/// A text as a type. nvcc cannot deduce a fixed_text in a partial specialisation, so those take this.
template <fixed_text Text>
struct text_type {
    static constexpr auto text = Text;
};

enum class category { rvalue, lvalue };

/// A node that its kind and a fixed text describe.
template <node_kind Kind, fixed_text Text = "", category Category = category::rvalue>
struct operation : text_type<Text> {
    static constexpr node_kind kind = Kind;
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
struct node : node_base {
    using value_type = Value;
    static constexpr std::size_t operand_count = (0 + ... + Children::operand_count);
    static constexpr bool is_lvalue = Operation::is_lvalue;
    static constexpr std::size_t components = components_of<Children...>();

    explicit node(std::in_place_t, const Children&... operands) : children(operands...) {}
    node(const node&) = default;

    static const expr& structure() {
        static const immortal<expr> description{
            Operation::describe(type_of<Value>(), {Children::structure()...})};
        return *description;
    }

    void collect(const collector& into) const {
        std::apply([&](const Children&... child) { (child.collect(into), ...); }, children);
    }

    /// Assignment stores items; it never rebinds the node.
    template <expression_of<Value> E>
        requires is_lvalue
    const node& operator=(const E& value) const {
        detail::assign_node(*this, as_node(value));
        return *this;
    }

    const node& operator=(const node& value) const
        requires is_lvalue
    {
        detail::assign_node(*this, value);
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
