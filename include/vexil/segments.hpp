// Primitives on segments that are given by offsets.
#pragma once

#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/functional.hpp>
#include <vexil/vector.hpp>
#include <vexil/views/subrange.hpp>

#include <concepts>
#include <memory>
#include <type_traits>

namespace vex {

// One total per segment. Segment s is the values [offsets[s], offsets[s + 1]), and may be empty.

/// `totals[s]` is the fold of `init` and the values of segment s, in the type of the totals. Unless
/// the offsets ascend from 0 to the number of values, it throws and changes nothing.
template <class T, detail::expression_of<T> E, detail::integer_expression Offsets,
          operator_on<T> Op = plus<T>>
void segmented_reduce(const E& values, const Offsets& offsets, vector<T>& totals,
                      const std::type_identity_t<T>& init = T(), const Op& op = Op()) {
    detail::segmented_reduce(detail::lower(detail::as_node(values)), detail::lower(detail::as_node(offsets)),
                             detail::lower(detail::as_node(totals)),
                             detail::operator_of<T>(op, offsets, totals), std::addressof(init));
}

template <class E, class Offsets, class T, class... Rest>
    requires(!std::is_const_v<T>)
void segmented_reduce(const E& values, const Offsets& offsets, subrange<T>&& totals, const Rest&... rest) {
    vex::segmented_reduce(values, offsets, totals, rest...);
}

// Stable sorts of each segment, in place. Segment s is the items [offsets[s], offsets[s + 1]). Keys and
// values are vectors, or tuples of them. Unless the offsets ascend from 0 to the number of keys, both forms
// throw and change nothing.

/// The order may also be asked about keys of different segments.
template <detail::vectors Keys, detail::integer_expression Offsets, detail::order_on<Keys> Less = less<>>
void segmented_sort(Keys&& keys, const Offsets& offsets, const Less& order = Less()) {
    detail::segmented_sort("segmented_sort", detail::records{detail::lower_vectors(keys)},
                           detail::lower(detail::as_node(offsets)), detail::order_of<Keys>(order, keys));
}

template <detail::vectors Keys, detail::vectors Values, detail::integer_expression Offsets,
          detail::order_on<Keys> Less = less<>>
void segmented_sort_by_key(Keys&& keys, Values&& values, const Offsets& offsets, const Less& order = Less()) {
    detail::segmented_sort(
        "segmented_sort_by_key", {detail::lower_vectors(keys), detail::lower_vectors(values)},
        detail::lower(detail::as_node(offsets)), detail::order_of<Keys>(order, keys, values));
}

// From the offsets of segments to the segment of each item. Both forms resize their outputs to the last
// offset. Unless the offsets ascend from 0, they throw and change nothing.

/// `segment_of_item[i]` is the s for which `offsets[s] <= i < offsets[s + 1]`.
template <detail::integer_expression Offsets, detail::integer_output Segments>
void expand_segments(const Offsets& offsets, Segments&& segment_of_item) {
    detail::expand_segments(detail::lower(detail::as_node(offsets)),
                            detail::lower(detail::as_node(segment_of_item)), std::nullopt);
}

/// `rank_in_segment[i]` is `i - offsets[s]`.
template <detail::integer_expression Offsets, detail::integer_output Segments, detail::integer_output Ranks>
void expand_segments(const Offsets& offsets, Segments&& segment_of_item, Ranks&& rank_in_segment) {
    detail::expand_segments(detail::lower(detail::as_node(offsets)),
                            detail::lower(detail::as_node(segment_of_item)),
                            detail::lower(detail::as_node(rank_in_segment)));
}

} // namespace vex
