// Primitives on keys that are sorted already.
#pragma once

#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/vector.hpp>

#include <concepts>

namespace vex {

// Merges two sorted sequences, stably: of equivalent keys, the left ones come first.
// Inputs are expressions or tuples of them, and keys are compared once they have the output's types.

/// Gives the output all the keys of both, in order.
template <detail::columns Left, detail::columns Right, detail::vectors_for_keys<Left> Output,
          detail::order_on<Output> Less = less<>>
    requires detail::vectors_for_keys<Output, Right>
void merge(const Left& left, const Right& right, Output&& output, const Less& order = Less()) {
    detail::merge("merge", detail::records{detail::lower_columns(detail::as_columns(left))},
                  detail::records{detail::lower_columns(detail::as_columns(right))},
                  detail::records{detail::lower_vectors(output)},
                  detail::order_of<Output>(order, left, output));
}

/// The same, and each value moves with its key.
template <detail::columns LeftKeys, detail::columns LeftValues, detail::columns RightKeys,
          detail::columns RightValues, detail::vectors_for_keys<LeftKeys> Keys,
          detail::vectors_for_keys<LeftValues> Values, detail::order_on<Keys> Less = less<>>
    requires detail::vectors_for_keys<Keys, RightKeys> && detail::vectors_for_keys<Values, RightValues>
void merge_by_key(const LeftKeys& left_keys, const LeftValues& left_values, const RightKeys& right_keys,
                  const RightValues& right_values, Keys&& keys, Values&& values, const Less& order = Less()) {
    using detail::as_columns;
    detail::merge("merge_by_key",
                  {lower_columns(as_columns(left_keys)), lower_columns(as_columns(left_values))},
                  {lower_columns(as_columns(right_keys)), lower_columns(as_columns(right_values))},
                  {detail::lower_vectors(keys), detail::lower_vectors(values)},
                  detail::order_of<Keys>(order, left_keys, keys, values));
}

// Binary search for many needles at once. Both inputs are expressions, or tuples of them, of the same types.

namespace detail {

template <class Keys, class Needles, class Index, class Less>
void find_bounds(bound_kind kind, const Keys& sorted, const Needles& needles, vector<Index>& positions,
                 const Less& order) {
    search(kind, lower_columns(as_columns(sorted)), lower_columns(as_columns(needles)),
           lower_vectors(positions), detail::order_of<Keys>(order, sorted, positions));
}

} // namespace detail

/// `positions[i]` is the number of sorted keys that come before `needles[i]`.
template <detail::columns Keys, detail::same_columns<Keys> Needles, detail::integer_output Indices,
          detail::order_on<Keys> Less = less<>>
void lower_bound(const Keys& sorted, const Needles& needles, Indices&& positions,
                 const Less& order = Less()) {
    detail::find_bounds(detail::bound_kind::lower, sorted, needles, positions, order);
}

/// The same, but it also counts the keys that are equivalent to the needle.
template <detail::columns Keys, detail::same_columns<Keys> Needles, detail::integer_output Indices,
          detail::order_on<Keys> Less = less<>>
void upper_bound(const Keys& sorted, const Needles& needles, Indices&& positions,
                 const Less& order = Less()) {
    detail::find_bounds(detail::bound_kind::upper, sorted, needles, positions, order);
}

} // namespace vex
