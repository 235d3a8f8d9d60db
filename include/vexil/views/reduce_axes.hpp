// Folds along some axes of an array or a slice, as expressions.
#pragma once

#include <vexil/compiled/algorithms/array_folds.hpp>
#include <vexil/reduce.hpp>
#include <vexil/reductor.hpp>
#include <vexil/views/slice.hpp>

#include <concepts>
#include <cstddef>
#include <type_traits>
#include <vector>

namespace vex {

/// After the axes of `reduce`, it keeps the folded ones with one item each, so that the result broadcasts
/// against the source.
inline constexpr detail::kept_axes keep_axes = detail::kept_axes::all;

namespace detail {

/// A kind that the compiled library knows. It folds `Item`s.
template <fold_kind Kind, class Item, class Result = Item>
struct known_fold {
    using result_type = Result;

    template <class Node, class Op>
    static void add(const collector& into, const Node& items, const Op&, axis_numbers axes, kept_axes kept) {
        add_fold(into, Kind, type_of<Item>(), detail::lower_component(items, into.component), axes, kept);
    }
};

/// Any other that a Reductor takes.
template <class T, class Kind>
struct reductor_fold {
    using result_type = typename reduction<T, Kind>::result_type;

    template <class Node>
    static void add(const collector& into, const Node& items, const Kind& op, axis_numbers axes,
                    kept_axes kept) {
        using whole = total<T, Kind, Node>;
        const term lowered = whole::accumulators_of(items, into.component);
        add_fold(into, whole::kind(), whole::operator_for(op, lowered), lowered, axes, kept);
    }
};

template <class Kind, class T>
struct fold_method {};

template <class Kind, class T>
    requires requires { typename reduction<T, Kind>::op; } && (!std::same_as<Kind, SUM>) &&
             (!device_number<T> || !(std::same_as<Kind, MIN> || std::same_as<Kind, MAX>))
struct fold_method<Kind, T> : reductor_fold<T, Kind> {};

template <addable T>
struct fold_method<SUM, T> : known_fold<fold_kind::sum, typename total_item<SUM, T>::type> {};

template <device_number T>
struct fold_method<MIN, T> : known_fold<fold_kind::minimum, T> {};

template <device_number T>
struct fold_method<MAX, T> : known_fold<fold_kind::maximum, T> {};

template <class T>
    requires device_number<T> || complex_number<T> || std::floating_point<lane_t<T>>
struct fold_method<MEAN, T> : known_fold<fold_kind::mean, mean_item_t<T>> {};

template <device_number T>
struct fold_method<VARIANCE, T> : known_fold<fold_kind::variance, mean_item_t<T>> {};

template <device_number T>
struct fold_method<ARGMIN, T> : known_fold<fold_kind::least_place, T, std::size_t> {};

template <device_number T>
struct fold_method<ARGMAX, T> : known_fold<fold_kind::greatest_place, T, std::size_t> {};

template <class E>
using folded_t = computed_t<storable_t<value_t<const E&>>>;

template <class Kind, class E>
concept folds_axes = requires { typename fold_method<Kind, folded_t<E>>::result_type; };

template <class Kind, class Source, class Method = fold_method<Kind, folded_t<Source>>,
          class Result = typename Method::result_type>
struct folded : leaf<node_kind::vector, Result, Result, vector_expression<folded<Kind, Source>>> {
    static constexpr std::size_t components = Source::components;

    void collect(const collector& into) const { Method::add(into, source, op, axes, kept); }

    Source source;
    std::vector<std::ptrdiff_t> axes;
    kept_axes kept;
    Kind op;
};

} // namespace detail

/// The source, folded along `axes`: one number, or several in braces, in a container or as `extents[a][b]`.
/// `Kind` is one of reduction_kinds.hpp, or any other that a Reductor takes.
template <class Kind, expression E>
    requires detail::folds_axes<Kind, E>
const detail::folded<Kind, detail::node_t<const E&>> reduce(const E& source, const detail::axis_list& axes,
                                                            detail::kept_axes kept = {}) {
    return {{}, detail::as_node(source), axes.values, kept, Kind()};
}

/// The same under a function or a lambda, which must be associative. It gets the items in row-major order.
template <expression E, class Op>
    requires(!std::is_enum_v<Op>) && operator_on<Op, detail::folded_t<E>>
const detail::folded<Op, detail::node_t<const E&>> reduce(const E& source, const detail::axis_list& axes,
                                                          const Op& op, detail::kept_axes kept = {}) {
    return {{}, detail::as_node(source), axes.values, kept, op};
}

/// The items that `shape` picks from `source`, folded along `axes`. As for any slice, the result is flat.
template <class Kind, std::size_t N, expression_or_scalar E>
    requires detail::folds_axes<Kind, E>
decltype(auto) reduce(const gslice<N>& shape, const E& source, const detail::axis_list& axes) {
    detail::require_axes("reduce", axes.values, N);
    return vex::reduce<Kind>(shape(source), axes);
}

template <class Kind, std::size_t N, expression_or_scalar E>
    requires detail::folds_axes<Kind, E>
decltype(auto) reduce(const extent_gen<N>& shape, const E& source, const detail::axis_list& axes) {
    detail::require_axes("reduce", axes.values, N);
    using view = detail::array_view<detail::node_t<const E&>>;
    return vex::reduce<Kind>(view(detail::as_node(source), detail::slicing(shape.dim)), axes);
}

} // namespace vex
