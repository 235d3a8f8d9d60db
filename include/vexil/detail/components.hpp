// The operands that differ from one component of a multivector expression to the next.
#pragma once

#include <vexil/expression.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <memory>
#include <tuple>
#include <type_traits>
#include <vector>

namespace vex {

namespace detail {

template <class T, std::size_t N>
struct component_scalars : leaf<node_kind::scalar, T> {
    static constexpr std::size_t components = N;

    void collect(const collector& into) const {
        into.add_scalar(type_of<T>(), std::addressof(values[into.component]));
    }

    std::array<T, N> values;
};

/// `values` has N scalars, and std::get reaches them.
template <class T, std::size_t N, class Values>
component_scalars<storable_t<T>, N> scalars_of(const Values& values) {
    return std::apply(
        [](const auto&... value) {
            return component_scalars<storable_t<T>, N>{{}, {static_cast<storable_t<T>>(value)...}};
        },
        values);
}

/// One component of a multivector expression, as a vector expression.
template <class Node>
struct component_of : node_base {
    using value_type = typename Node::value_type;

    static const expr& structure() { return Node::structure(); }
    void collect(const collector& into) const { whole->collect({into.operands, component}); }

    std::shared_ptr<const Node> whole;
    std::size_t component;
};

/// A tuple of N columns, which are the components of an expression.
template <class Node, std::size_t N>
struct every_component {
    static constexpr std::size_t components = 0;

    static const expr& structure() {
        static const immortal<expr> description{detail::make_tuple(std::vector(N, Node::structure()))};
        return *description;
    }

    void collect(const collector& into) const {
        for (std::size_t component = 0; component < N; ++component)
            whole.collect({into.operands, component});
    }

    Node whole;
};

} // namespace detail

// An array or a tuple of scalars gives one to each component, unless the device knows it as one value.
template <detail::device_value T, std::size_t N>
    requires(N > 0 && !detail::named_by_user<std::array<T, N>>)
struct operand_traits<std::array<T, N>> {
    static auto as_expression(const std::array<T, N>& values) { return detail::scalars_of<T, N>(values); }
};

template <detail::device_value T, std::size_t N>
    requires(!std::same_as<T, char>) // a string literal is no operand
struct operand_traits<T[N]> {
    static auto as_expression(const T (&values)[N]) {
        return detail::scalars_of<T, N>(std::to_array(values));
    }
};

/// All components share one kernel text, so the scalars take their common type.
template <class... T>
    requires(detail::device_value<std::remove_cvref_t<T>> && ...) &&
            requires { typename std::common_type_t<T...>; }
struct operand_traits<std::tuple<T...>> {
    static auto as_expression(const std::tuple<T...>& values) {
        return detail::scalars_of<std::common_type_t<T...>, sizeof...(T)>(values);
    }
};

} // namespace vex
