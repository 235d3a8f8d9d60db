// Expression templates. A node knows its item type, describes its structure once per C++ type, and lists
// its operands on each use; the compiled library does the rest.
#pragma once

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/captures.hpp>
#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/compiled/terms/term.hpp>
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

template <class T>
class symbolic;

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

/// A node also has `value_type`, `structure()` and `collect(const collector&)`.
struct node_base : expression_base {
    static constexpr bool is_lvalue = false;

    /// Of the multivectors within it, or 0 if there are none. All components have the one structure.
    static constexpr std::size_t components = 0;
};

} // namespace detail

/// A base of vectors and of what operators make of them, from which a template can deduce their type.
template <class Self>
// NOLINTNEXTLINE(bugprone-crtp-constructor-accessibility): nodes are aggregates, which anyone may build
struct vector_expression : detail::node_base {
    /// A part of it, as of a multi_array. arrays/view.hpp defines that.
    template <class... Choices>
    auto operator()(const Choices&... chosen) const
        -> decltype(part_of_expression(std::declval<const Self&>(), chosen...)) {
        return part_of_expression(static_cast<const Self&>(*this), chosen...);
    }
};

template <class Self>
struct operand_traits<vector_expression<Self>> {
    static const Self& as_expression(const vector_expression<Self>& base) {
        return static_cast<const Self&>(base);
    }
};

namespace detail {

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

template <node_kind Kind, class Item, class Value = Item, class Base = node_base>
struct leaf : Base {
    using value_type = Value;

    static const expr& structure() {
        static const immortal<expr> description{make_leaf(Kind, type_of<Item>())};
        return *description;
    }
};

template <class T>
struct scalar : leaf<node_kind::scalar, T> {
    explicit scalar(const T& held) : value(held) {}
    void collect(const collector& into) const { into.add_scalar(type_of<T>(), std::addressof(value)); }

    T value;
};

/// Stands for a value that the compiled library supplies.
template <class T, std::size_t Number>
struct parameter : node_base {
    using value_type = T;

    static const expr& structure() {
        static const immortal<expr> description{make_parameter(type_of<T>(), Number)};
        return *description;
    }

    void collect(const collector&) const {}
};

/// It follows the vector through resizes and swaps, and keeps its items alive. `Item` is const unless the
/// expression may write to them.
template <class Item>
struct vector_ref : leaf<node_kind::vector, std::remove_const_t<Item>> {
    static constexpr bool is_lvalue = !std::is_const_v<Item>;

    explicit vector_ref(const vector_storage& referred) : storage(referred) {}
    void collect(const collector& into) const {
        into.add_vector(type_of<std::remove_const_t<Item>>(), storage);
    }

    vector_storage storage;
};

template <class T>
vector_ref<T> refer_to(vector<T>& items) {
    return vector_ref<T>(items.storage());
}

template <class T>
vector_ref<const T> refer_to(const vector<T>& items) {
    return vector_ref<const T>(items.storage());
}

template <class V>
concept is_vector = requires(V& items) { detail::refer_to(items); };

/// The node that stands for an operand.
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
concept vector_node = requires(const Node& node) { node.storage.shape(); };

/// A temporary that owns its items would take the results with it.
template <class V>
inline constexpr bool is_temporary_copy = is_vector<V> && !std::is_reference_v<V> && !adapted_operand<V>;

/// A vector or a sub-range that a call can store to.
template <class V>
concept output_vector = is_vector<V> && !is_temporary_copy<V> && lvalue_expression<V&>;

template <class V>
concept integer_output = output_vector<V> && std::integral<value_t<V>>;

template <class Node>
term lower_component(const Node& node, std::size_t component) {
    term lowered(Node::structure());
    node.collect({lowered.operands, component});
    if (lowered.structure->is_provisional) complete(lowered);
    return lowered;
}

template <class Node>
term lower(const Node& node) {
    static_assert(Node::components == 0, "a vector is expected here, and this is a multivector expression");
    return detail::lower_component(node, 0);
}

/// As `lower`, for any operand. It saves the copy that as_node makes of a node.
template <class E>
term lower_operand(const E& value) {
    if constexpr (std::same_as<E, node_t<const E&>>)
        return detail::lower(value);
    else
        return detail::lower(detail::as_node(value));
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

/// An operator that may change its operand.
template <node_kind Kind, fixed_text Text>
struct addressing : operation<Kind, Text> {
    static void note(const collector& into, std::size_t first, const expr_node&, const expr& item) {
        into.note_address(first, *item);
    }
};

/// Lighter to compile than a std::tuple.
template <std::size_t Number, class Node>
struct child {
    Node value;
};

template <std::size_t Number, class Node>
const Node& child_at(const child<Number, Node>& found) {
    return found.value;
}

template <class Numbers, class... Nodes>
struct child_list;

template <std::size_t... Numbers, class... Nodes>
struct child_list<std::index_sequence<Numbers...>, Nodes...> : child<Numbers, Nodes>... {
    void collect([[maybe_unused]] const collector& into) const {
        (child<Numbers, Nodes>::value.collect(into), ...);
    }
};

template <class Value, class Operation, class... Children>
struct node;

/// Nodes are returned const, so that `std::tie(x + y, x - y)` binds to them.
template <class Value, class Operation, class... Operands>
const node<Value, Operation, node_t<Operands>...> apply_to(Operands&&... operands) {
    return node<Value, Operation, node_t<Operands>...>(std::in_place, std::forward<Operands>(operands)...);
}

// With a symbolic operand the result is symbolic too. symbolic.hpp defines these.

template <class T>
struct symbol_node;

template <class Node>
inline constexpr bool is_symbol = false;

template <class T>
inline constexpr bool is_symbol<symbol_node<T>> = true;

template <class Value, class Operation, class... Nodes>
symbolic<Value> apply_to_symbols(const Nodes&... operands);

template <class Value, class Operation, class... Operands>
    requires(is_symbol<node_t<Operands>> || ...)
symbolic<Value> apply_to(Operands&&... operands) {
    return detail::apply_to_symbols<Value, Operation>(detail::as_node(operands)...);
}

template <class T, class Index>
symbolic<T> item_at(const vector_storage& items, const symbolic<Index>& index);

/// `p[i]` and `*p` can be assigned to unless they point to const.
template <node_kind Kind, fixed_text Text, class Pointer, class... Operands>
decltype(auto) dereference(const Operands&... operands) {
    using pointee = std::remove_pointer_t<Pointer>;
    constexpr category kind = std::is_const_v<pointee> ? category::rvalue : category::lvalue;
    return apply_to<std::remove_const_t<pointee>, operation<Kind, Text, kind>>(operands...);
}

template <class Value, class Operation, class... Children>
struct node : vector_expression<node<Value, Operation, Children...>> {
    using value_type = Value;
    static constexpr bool is_lvalue = Operation::is_lvalue;
    static constexpr std::size_t components = components_of<Children...>();

    template <class... Operands>
    explicit node(std::in_place_t, Operands&&... operands)
        : children{{as_node(std::forward<Operands>(operands))}...} {}
    node(const node&) = default;

    static const expr& structure() {
        static const immortal<expr> description{
            Operation::describe(type_of<Value>(), {Children::structure()...})};
        return *description;
    }

    /// An operation that has something to say about its children's operands has a `note`.
    void collect(const collector& into) const {
        if constexpr (requires { &Operation::note; }) {
            const std::size_t first = into.count();
            children.collect(into);
            Operation::note(into, first, *structure(), Children::structure()...);
        } else {
            children.collect(into);
        }
    }

    /// Assignment stores items; it never rebinds the node.
    template <expression_of<Value> E>
        requires is_lvalue
    const node& operator=(const E& value) const {
        assign(detail::lower(*this), detail::lower_operand(value));
        return *this;
    }

    const node& operator=(const node& value) const
        requires is_lvalue
    {
        assign(detail::lower(*this), detail::lower(value));
        return *this;
    }

    template <expression_or_scalar Index>
        requires std::is_pointer_v<Value> && std::integral<value_t<Index>>
    decltype(auto) operator[](const Index& index) const {
        return dereference<node_kind::subscript, "", Value>(*this, index);
    }

    child_list<std::index_sequence_for<Children...>, Children...> children;
};

} // namespace detail
} // namespace vex
