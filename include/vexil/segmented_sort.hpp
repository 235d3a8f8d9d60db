// Stable sorts of each segment, in place. Segment s is the items [offsets[s], offsets[s + 1]). Keys and
// values are vectors, or tuples of them. Unless the offsets ascend from 0 to the number of keys, both forms
// throw and change nothing.
#pragma once

#include <vexil/detail/order.hpp>
#include <vexil/detail/segment_primitives.hpp>
#include <vexil/vector.hpp>

#include <concepts>

namespace vex {

/// The order may also be asked about keys of different segments.
template <detail::vectors Keys, detail::integer_expression Offsets, detail::order_on<Keys> Less = less<>>
void segmented_sort(Keys&& keys, const Offsets& offsets, const Less& = Less()) {
    detail::segmented_sort("segmented_sort", {detail::lower_vectors(keys)},
                           detail::lower(detail::as_node(offsets)), detail::order_of<Less, Keys>());
}

template <detail::vectors Keys, detail::vectors Values, detail::integer_expression Offsets,
          detail::order_on<Keys> Less = less<>>
void segmented_sort_by_key(Keys&& keys, Values&& values, const Offsets& offsets, const Less& = Less()) {
    detail::segmented_sort("segmented_sort_by_key",
                           {detail::lower_vectors(keys), detail::lower_vectors(values)},
                           detail::lower(detail::as_node(offsets)), detail::order_of<Less, Keys>());
}

} // namespace vex
