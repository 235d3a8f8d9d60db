// The keys that a stable sort would put first, in that order: by default, the largest.
// The outputs are resized to `count`, or to the number of keys if that is less. Blocks.
#pragma once

#include <vexil/detail/order.hpp>
#include <vexil/detail/sort_primitives.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstddef>

namespace vex {

template <detail::columns Keys, detail::vectors_for_keys<Keys> Top, detail::order_on<Keys> Order = greater<>>
    requires detail::same_columns<Keys, Top>
void top_k(const Keys& keys, std::size_t count, Top&& top_keys, const Order& = Order()) {
    detail::top_k(detail::lower_columns(detail::as_columns(keys)), count, {detail::lower_vectors(top_keys)},
                  detail::order_of<Order, Keys>());
}

template <detail::columns Keys, detail::vectors_for_keys<Keys> Top, detail::integer_output Indices,
          detail::order_on<Keys> Order = greater<>>
    requires detail::same_columns<Keys, Top>
void top_k(const Keys& keys, std::size_t count, Top&& top_keys, Indices&& indices, const Order& = Order()) {
    detail::top_k(detail::lower_columns(detail::as_columns(keys)), count,
                  {detail::lower_vectors(top_keys), detail::lower_vectors(indices)},
                  detail::order_of<Order, Keys>());
}

} // namespace vex
