// Several expressions that travel as one: the keys of a primitive, or the two sides of a tie.
#pragma once

#include <vexil/expression.hpp>

#include <tuple>
#include <utility>

namespace vex::detail {

template <class... Members>
struct tuple_node {
    using value_type = std::tuple<typename Members::value_type...>;
    static constexpr std::size_t components = components_of<Members...>();

    static const expr& structure() {
        static const immortal<expr> description{detail::make_tuple({Members::structure()...})};
        return *description;
    }

    void collect(const collector& into) const {
        std::apply([&](const Members&... member) { (member.collect(into), ...); }, members);
    }

    std::tuple<Members...> members;
};

template <expression_or_scalar... E>
tuple_node<node_t<E&>...> tuple_of(E&&... members) {
    return {{as_node(members)...}};
}

/// An array that the user has named to the device is one value.
template <class T>
concept standard_tuple = !named_by_user<std::remove_cvref_t<T>> && requires(T& members) {
    std::tuple_size<std::remove_cvref_t<T>>::value;
    std::get<0>(members);
};

/// A Boost.Fusion sequence, read through argument-dependent lookup so that only programs that use one include
/// Fusion, and its at_c.hpp.
template <class T>
concept fusion_sequence = requires(T& members) {
    typename std::remove_cvref_t<T>::fusion_tag;
    at_c<0>(members);
};

/// An expression, or a tuple of them.
template <class T>
concept columns = expression<T> || standard_tuple<T> || fusion_sequence<T>;

/// A tuple node with a member for each column; a lone expression gives one member.
template <columns T>
auto as_columns(T&& source) {
    if constexpr (expression<T>) {
        return detail::tuple_of(source);
    } else if constexpr (standard_tuple<T>) {
        return std::apply([](auto&... member) { return detail::tuple_of(member...); }, source);
    } else {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
            return detail::tuple_of(at_c<I>(source)...);
        }(std::make_index_sequence<std::remove_cvref_t<T>::size::value>{});
    }
}

template <class T>
using columns_t = decltype(as_columns(std::declval<T&>()));

/// As `lower`, except that a single column stands for itself.
template <class... Members>
term lower_columns(const tuple_node<Members...>& source) {
    if constexpr (sizeof...(Members) == 1)
        return lower(std::get<0>(source.members));
    else
        return lower(source);
}

template <class Targets, class Values>
inline constexpr bool columns_assignable = false;

template <class... Targets, class... Values>
    requires(sizeof...(Targets) == sizeof...(Values))
inline constexpr bool columns_assignable<tuple_node<Targets...>, tuple_node<Values...>> =
    ((Targets::is_lvalue && converts_to<typename Values::value_type, typename Targets::value_type>) && ...);

} // namespace vex::detail
