// Stencils on arrays with any number of axes.
#pragma once

#include <vexil/arrays/view.hpp>
#include <vexil/compiled/algorithms/array_folds.hpp>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <type_traits>
#include <vector>

namespace vex {

/// What stands beyond the ends of an axis whose items are `a b c d`.
namespace boundary {

inline constexpr detail::edge_kind wrap = detail::edge_kind::wrap;     ///< `c d | a b c d | a b`
inline constexpr detail::edge_kind clamp = detail::edge_kind::clamp;   ///< `a a | a b c d | d d`
inline constexpr detail::edge_kind mirror = detail::edge_kind::mirror; ///< `c b | a b c d | c b`

/// `v v | a b c d | v v`. The value is converted to the items' type.
template <class T>
struct fill {
    explicit fill(const T& beyond) : value(beyond) {}
    T value; ///< what stands beyond either end
};

} // namespace boundary

namespace detail {

struct edge_count : leaf<node_kind::position, std::size_t> {
    void collect(const collector& into) const { add_edge_count(into, shift); }

    view_ref shift;
};

/// Weights on the host, which each call copies.
template <class T>
struct host_weights {
    using value_type = T;

    std::vector<T> items;
    array_shape shape;
};

/// A number in a braced list. Its conversion makes `{{1}, {2}}` prefer to be a column.
template <class T>
struct lone_weight {
    template <std::convertible_to<T> Number>
        requires(!std::integral<T> || std::integral<Number>)
    lone_weight(Number number) : value(static_cast<T>(number)) {}
    operator T() const { return value; }

    T value;
};

template <class Source, class Weights, class Item = computed_t<storable_t<typename Source::value_type>>,
          class Weight = computed_t<storable_t<typename Weights::value_type>>,
          class Sum = value_t<decltype(parameter<Item, 1>() * parameter<Weight, 2>())>>
struct correlated : leaf<node_kind::vector, Sum, Sum, vector_expression<correlated<Source, Weights>>> {
    static constexpr std::size_t components = Source::components;

    void collect(const collector& into) const {
        using step = decltype(parameter<Sum, 0>() + parameter<Item, 1>() * parameter<Weight, 2>());
        const window_rule rule{step::structure(), type_of<Weight>(), edges,
                               detail::lower(scalar<Item>(beyond))};
        const term items = detail::lower_component(source, into.component);
        if constexpr (expression<Weights>)
            add_correlation(into, rule, items, detail::lower(weights));
        else
            add_correlation(into, rule, items,
                            host_array(type_of<typename Weights::value_type>(), weights.items.data(),
                                       weights.items.size(), weights.shape, items));
    }

    Source source;
    Weights weights;
    edge_kind edges;
    Item beyond{};
};

template <class Source, class Weights>
const correlated<Source, Weights> correlation_of(const Source& source, const Weights& weights,
                                                 edge_kind edges) {
    return {{}, source, weights, edges};
}

template <class Source, class Weights, class T>
const correlated<Source, Weights> correlation_of(const Source& source, const Weights& weights,
                                                 const boundary::fill<T>& edges) {
    using item = decltype(correlated<Source, Weights>::beyond);
    return {{}, source, weights, edge_kind::fill, static_cast<item>(edges.value)};
}

} // namespace detail

/// Item (i, j) is item (i + offsets[0], j + offsets[1]) of the source. There is an offset for each axis.
template <expression E>
const detail::array_view<detail::node_t<const E&>, false>
shifted(const E& source, const detail::axis_list& offsets, detail::edge_kind edges) {
    const auto items = detail::as_node(source);
    return {items, detail::shifting(detail::shape_of_node("shifted", items), offsets.values, edges)};
}

template <expression E, class T>
decltype(auto) shifted(const E& source, const detail::axis_list& offsets, const boundary::fill<T>& edges) {
    using item = detail::value_t<const E&>;
    const auto items = detail::as_node(source);
    const auto shift =
        detail::shifting(detail::shape_of_node("shifted", items), offsets.values, detail::edge_kind::fill);
    return detail::apply_to<item, detail::operation<detail::node_kind::select>>(
        detail::edge_count{{}, shift}, vex::cast<item>(edges.value),
        detail::array_view<detail::node_t<const E&>, false>(items, shift));
}

/// Each item is the sum of the products of the weights with the items under them, when their centre, at half
/// of each extent, lies on it. Weights with fewer axes than the source go along its last ones.
template <expression E, expression Weights, class Boundary>
decltype(auto) correlate(const E& source, const Weights& weights, const Boundary& edges) {
    return detail::correlation_of(detail::as_node(source), detail::as_node(weights), edges);
}

template <expression E, class Weights, class Boundary, class T = typename Weights::value_type>
    requires(!expression<Weights>) && detail::device_value<T>
decltype(auto) correlate(const E& source, const Weights& weights, const Boundary& edges) {
    return detail::correlation_of(detail::as_node(source),
                                  detail::host_weights<T>{{weights.begin(), weights.end()}, {weights.size()}},
                                  edges);
}

/// `correlate(a, {1, -2, 1}, boundary::wrap)`. Weights in braces have the type of the items.
template <expression E, class Boundary, class T = detail::computed_t<detail::value_t<const E&>>>
decltype(auto) correlate(const E& source,
                         std::initializer_list<detail::lone_weight<std::type_identity_t<T>>> weights,
                         const Boundary& edges) {
    return vex::correlate(source, std::vector<T>(weights.begin(), weights.end()), edges);
}

/// `correlate(a, {{0, 1, 0}, {1, -4, 1}, {0, 1, 0}}, boundary::wrap)`.
template <expression E, class Boundary, class T = detail::computed_t<detail::value_t<const E&>>>
decltype(auto) correlate(const E& source,
                         std::initializer_list<std::initializer_list<std::type_identity_t<T>>> weights,
                         const Boundary& edges) {
    detail::host_weights<T> all{{}, {weights.size(), 0}};
    for (const std::initializer_list<T> row : weights) {
        all.items.insert(all.items.end(), row.begin(), row.end());
        all.shape.back() = std::max(all.shape.back(), row.size());
    }
    return detail::correlation_of(detail::as_node(source), all, edges);
}

} // namespace vex
