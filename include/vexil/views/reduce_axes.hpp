// Folds along some axes of a block, as an expression. One device only.
#pragma once

#include <vexil/functional.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/slice.hpp>

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <limits>

namespace vex {

namespace detail {

template <class Kind, class T>
concept folds_axes = (std::same_as<Kind, SUM> && addable<T>) ||
                     ((std::same_as<Kind, MIN> || std::same_as<Kind, MAX>) && device_number<T>);

template <class Kind, class T>
struct axis_fold {
    static constexpr bool is_lvalue = false;

    static expr describe(const type_ref& type, std::vector<expr> children) {
        constexpr standard_operator which = std::same_as<Kind, SUM>   ? standard_operator::sum
                                            : std::same_as<Kind, MIN> ? standard_operator::minimum
                                                                      : standard_operator::maximum;
        return axis_fold_structure(type, which, std::move(children));
    }

    /// Each result reads many items of the slice, and not the one with its own index.
    static void note(const collector& into, std::size_t first, const expr_node&, const expr&, const expr&,
                     const expr&, const expr& source) {
        note_folded(into, first, into.count() - source->slots);
    }

    /// MIN and MAX skip a NaN, so that is their identity; but a fold of no items should give a number.
    static T initial(std::size_t items) {
        using limits = std::numeric_limits<T>;
        if constexpr (std::same_as<Kind, SUM>)
            return T();
        else if (limits::has_quiet_NaN && items > 0)
            return limits::quiet_NaN();
        else
            return std::same_as<Kind, MIN> ? limits::max() : limits::lowest();
    }
};

/// As in C, numbers narrower than an int are added as ints.
template <class Kind, class T>
struct folded_value : std::type_identity<T> {};

template <std::integral T>
struct folded_value<SUM, T> : std::type_identity<decltype(T() + T())> {};

inline std::array<std::size_t, 1> numbers_in(std::size_t number) {
    return {number};
}

template <std::integral Number, std::size_t K>
std::array<std::size_t, K> numbers_in(const std::array<Number, K>& numbers) {
    return per_axis<K>(numbers).values;
}

template <std::size_t K>
std::array<std::size_t, K> numbers_in(const extent_gen<K>& numbers) {
    return numbers.dim;
}

template <class Axes>
concept listed_axes = requires(const Axes& axes) { detail::numbers_in(axes); };

template <class Kind, std::size_t N, class Source, std::size_t K>
decltype(auto) fold_axes(const slice_data<N>& block, const Source& source,
                         const std::array<std::size_t, K>& numbers) {
    static_assert(K <= N, "reduce is given more axes than the shape has");
    using item = typename folded_value<Kind, typename Source::value_type>::type;
    using fold = axis_fold<Kind, item>;

    slice_index<std::max<std::size_t>(N - K, 1)> kept{{}, {.start = block.start}};
    scalar<slice_data<K>> folded({});
    split_axes(block.axes, numbers, kept.slice.axes, folded.value.axes);
    return apply_to<item, fold>(kept, folded, fold::initial(folded.value.ref().size()),
                                sliced<Source, N>("reduce", source, block));
}

} // namespace detail

/// The items that `shape` picks from `source`, folded along `axes`: one number, an array of them, or
/// `extents[a][b]`. The result is row-major in the other axes. `Kind` is SUM, MIN or MAX.
template <class Kind, std::size_t N, expression_or_scalar E, detail::listed_axes Axes>
    requires detail::folds_axes<Kind, detail::value_t<const E&>>
decltype(auto) reduce(const gslice<N>& shape, const E& source, const Axes& axes) {
    return detail::fold_axes<Kind>(shape, detail::as_node(source), detail::numbers_in(axes));
}

template <class Kind, std::size_t N, expression_or_scalar E, detail::listed_axes Axes>
    requires detail::folds_axes<Kind, detail::value_t<const E&>>
decltype(auto) reduce(const extent_gen<N>& shape, const E& source, const Axes& axes) {
    return vex::reduce<Kind>(gslice<N>(detail::row_major(shape.dim)), source, axes);
}

/// `reduce<SUM>(s[_][_](x), 1)`.
template <class Kind, class T, class Gather, std::size_t N, class Source, detail::listed_axes Axes>
    requires detail::folds_axes<Kind, T>
decltype(auto) reduce(const detail::node<T, Gather, detail::slice_index<N>, detail::sliced<Source, N>>& view,
                      const Axes& axes) {
    const auto& items = detail::child_at<1>(view.children);
    return vex::reduce<Kind>(gslice<N>(items.slice), items.source, axes);
}

} // namespace vex
