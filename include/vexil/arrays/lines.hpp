// Scans and sorts along one axis of an array. A negative axis counts from the end.
#pragma once

#include <vexil/compiled/algorithms/lines.hpp>
#include <vexil/detail/computed_node.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/multi_array.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>

namespace vex {

namespace detail {

/// As in C, numbers narrower than an int are added as ints.
template <class T>
using scanned_t = std::conditional_t<std::integral<T> && sizeof(T) < sizeof(int), int, computed_t<T>>;

template <class T, class E, class Op>
decltype(auto) scan_along(scan_kind kind, const E& input, std::integral auto axis, const Op& op,
                          const T& init) {
    return computed_by<T>([=, items = detail::as_node(input)](const collector& into) {
        add_line_scan(into, type_of<T>(), detail::lower(items), static_cast<std::ptrdiff_t>(axis), kind,
                      detail::operator_of<T>(op, items),
                      kind == scan_kind::exclusive ? std::addressof(init) : nullptr);
    });
}

/// An array, or a view of one, that a call can change.
template <class E>
concept changeable_array = lvalue_expression<E&> && !is_vector<E> && !is_temporary_copy<E>;

template <class T, std::size_t N>
inline constexpr bool is_temporary_copy<multi_array<T, N>> = true;

} // namespace detail

/// An expression: each item is the fold of those up to it along the axis.
template <expression E, std::integral Axis, class T = detail::scanned_t<detail::value_t<E>>,
          operator_on<T> Op = plus<T>>
decltype(auto) inclusive_scan(const E& input, Axis axis, const Op& op = Op()) {
    return detail::scan_along(detail::scan_kind::inclusive, input, axis, op, T());
}

/// An expression: each item is the fold of `init` and those before it along the axis.
template <expression E, std::integral Axis, class T = detail::scanned_t<detail::value_t<E>>,
          operator_on<T> Op = plus<T>>
decltype(auto) exclusive_scan(const E& input, Axis axis, const std::type_identity_t<T>& init = T(),
                              const Op& op = Op()) {
    return detail::scan_along(detail::scan_kind::exclusive, input, axis, op, init);
}

/// Either scan also stores into an array, in whose type it then accumulates.
template <class T, std::size_t N, detail::expression_of<T> E, std::integral Axis, operator_on<T> Op = plus<T>>
void inclusive_scan(const E& input, multi_array<T, N>& output, Axis axis, const Op& op = Op()) {
    output = detail::scan_along(detail::scan_kind::inclusive, input, axis, op, detail::computed_t<T>());
}

template <class T, std::size_t N, detail::expression_of<T> E, std::integral Axis, operator_on<T> Op = plus<T>>
void exclusive_scan(const E& input, multi_array<T, N>& output, Axis axis,
                    const detail::computed_t<T>& init = T(), const Op& op = Op()) {
    output = detail::scan_along(detail::scan_kind::exclusive, input, axis, op, init);
}

/// Sorts each line along the axis, stably and in place.
template <detail::changeable_array Keys, std::integral Axis, detail::order_on<Keys> Less = less<>>
void sort(Keys&& keys, Axis axis, const Less& order = Less()) {
    detail::sort_lines("sort", detail::records{detail::lower(detail::as_node(keys))},
                       static_cast<std::ptrdiff_t>(axis), detail::order_of<Keys>(order, keys));
}

/// The same, and each value moves with its key.
template <detail::changeable_array Keys, detail::changeable_array Values, std::integral Axis,
          detail::order_on<Keys> Less = less<>>
void sort_by_key(Keys&& keys, Values&& values, Axis axis, const Less& order = Less()) {
    detail::sort_lines("sort_by_key",
                       {detail::lower(detail::as_node(keys)), detail::lower(detail::as_node(values))},
                       static_cast<std::ptrdiff_t>(axis), detail::order_of<Keys>(order, keys, values));
}

/// An expression: the places along the axis from which a sort would take its items.
template <expression Keys, std::integral Axis, detail::order_on<Keys> Less = less<>>
decltype(auto) argsort(const Keys& keys, Axis axis, const Less& order = Less()) {
    return detail::computed_by<std::size_t>(
        [=, items = detail::as_node(keys)](const detail::collector& into) {
            detail::add_line_argsort(into, detail::lower(items), static_cast<std::ptrdiff_t>(axis),
                                     detail::order_of<Keys>(order, items));
        });
}

} // namespace vex
