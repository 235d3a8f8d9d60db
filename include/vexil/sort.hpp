// Stable sorts. Keys and values are vectors, or tuples of them; the forms with outputs take expressions.
// Numbers under `less` or `greater` get a radix sort, unless they are few, and everything else a merge sort.
#pragma once

#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>

namespace vex {

/// Sorts in place.
template <detail::vectors Keys, detail::order_on<Keys> Less = less<>>
void sort(Keys&& keys, const Less& order = Less()) {
    detail::sort("sort", detail::records{detail::lower_vectors(keys)}, detail::order_of<Keys>(order, keys));
}

/// The same, and each value moves with its key.
template <detail::vectors Keys, detail::vectors Values, detail::order_on<Keys> Less = less<>>
void sort_by_key(Keys&& keys, Values&& values, const Less& order = Less()) {
    detail::sort("sort_by_key", {detail::lower_vectors(keys), detail::lower_vectors(values)},
                 detail::order_of<Keys>(order, keys, values));
}

/// Keys are compared once they have the types of `sorted_keys`.
template <detail::columns Keys, detail::vectors_for_keys<Keys> Sorted, detail::order_on<Sorted> Less = less<>>
void sort(const Keys& keys, Sorted&& sorted_keys, const Less& order = Less()) {
    detail::sort("sort", detail::records{detail::lower_columns(detail::as_columns(keys))},
                 detail::records{detail::lower_vectors(sorted_keys)},
                 detail::order_of<Sorted>(order, keys, sorted_keys));
}

template <detail::columns Keys, detail::columns Values, detail::vectors_for_keys<Keys> SortedKeys,
          detail::vectors_for_keys<Values> SortedValues, detail::order_on<SortedKeys> Less = less<>>
void sort_by_key(const Keys& keys, const Values& values, SortedKeys&& sorted_keys,
                 SortedValues&& sorted_values, const Less& order = Less()) {
    detail::sort(
        "sort_by_key",
        {detail::lower_columns(detail::as_columns(keys)), detail::lower_columns(detail::as_columns(values))},
        {detail::lower_vectors(sorted_keys), detail::lower_vectors(sorted_values)},
        detail::order_of<SortedKeys>(order, keys, sorted_keys, sorted_values));
}

/// `indices[i]` is the index of the key that a sort would leave at i.
template <detail::columns Keys, detail::integer_output Indices, detail::order_on<Keys> Less = less<>>
void argsort(const Keys& keys, Indices&& indices, const Less& order = Less()) {
    detail::argsort(detail::lower_columns(detail::as_columns(keys)), detail::lower_vectors(indices),
                    detail::order_of<Keys>(order, keys, indices));
}

/// Whether no key comes before the one in front of it. Blocks.
template <detail::columns Keys, detail::order_on<Keys> Less = less<>>
bool is_sorted(const Keys& keys, const Less& order = Less()) {
    return detail::is_sorted(detail::lower_columns(detail::as_columns(keys)),
                             detail::order_of<Keys>(order, keys));
}

// The keys that a stable sort would put first, in that order: by default, the largest.
// The outputs are resized to `count`, or to the number of keys if that is less. Numbers under a built-in
// order block only if a sort of the few that are selected does. Other keys block.

/// Gives the first `count` keys, and to `indices` their places.
template <detail::columns Keys, detail::vectors_for_keys<Keys> Top, detail::order_on<Keys> Order = greater<>>
    requires detail::same_columns<Keys, Top>
void top_k(const Keys& keys, std::size_t count, Top&& top_keys, const Order& order = Order()) {
    detail::top_k(detail::lower_columns(detail::as_columns(keys)), count,
                  detail::records{detail::lower_vectors(top_keys)},
                  detail::order_of<Keys>(order, keys, top_keys));
}

template <detail::columns Keys, detail::vectors_for_keys<Keys> Top, detail::integer_output Indices,
          detail::order_on<Keys> Order = greater<>>
    requires detail::same_columns<Keys, Top>
void top_k(const Keys& keys, std::size_t count, Top&& top_keys, Indices&& indices,
           const Order& order = Order()) {
    detail::top_k(detail::lower_columns(detail::as_columns(keys)), count,
                  {detail::lower_vectors(top_keys), detail::lower_vectors(indices)},
                  detail::order_of<Keys>(order, keys, top_keys, indices));
}

} // namespace vex
