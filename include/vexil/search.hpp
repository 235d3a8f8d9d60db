// Binary search for many needles at once. Both inputs are expressions, or tuples of them, of the same types.
#pragma once

#include <vexil/detail/order.hpp>
#include <vexil/detail/sort_primitives.hpp>
#include <vexil/vector.hpp>

#include <concepts>

namespace vex {

namespace detail {

template <class Less, class Keys, class Needles, class Index>
void find_bounds(bound_kind kind, const Keys& sorted, const Needles& needles, vector<Index>& positions) {
    search(kind, lower_columns(as_columns(sorted)), lower_columns(as_columns(needles)),
           lower_vectors(positions), order_of<Less, Keys>());
}

} // namespace detail

/// `positions[i]` is the number of sorted keys that come before `needles[i]`.
template <detail::columns Keys, detail::same_columns<Keys> Needles, detail::integer_output Indices,
          detail::order_on<Keys> Less = less<>>
void lower_bound(const Keys& sorted, const Needles& needles, Indices&& positions, const Less& = Less()) {
    detail::find_bounds<Less>(detail::bound_kind::lower, sorted, needles, positions);
}

/// The same, but it also counts the keys that are equivalent to the needle.
template <detail::columns Keys, detail::same_columns<Keys> Needles, detail::integer_output Indices,
          detail::order_on<Keys> Less = less<>>
void upper_bound(const Keys& sorted, const Needles& needles, Indices&& positions, const Less& = Less()) {
    detail::find_bounds<Less>(detail::bound_kind::upper, sorted, needles, positions);
}

} // namespace vex
