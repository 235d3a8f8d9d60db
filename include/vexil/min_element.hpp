// The index of the first least key, or of the first greatest; 0, which is the size, if there are none.
// Keys are an expression or a tuple of them. Under `less` and `greater`, keys that hold a NaN are skipped
// unless there is nothing else. Both block.
#pragma once

#include <vexil/detail/compaction_primitives.hpp>
#include <vexil/detail/order.hpp>
#include <vexil/vector.hpp>

#include <cstddef>

namespace vex {

template <detail::columns Keys, detail::order_on<Keys> Less = less<>>
std::size_t min_element(const Keys& keys, const Less& = {}) {
    return detail::min_element(detail::lower_columns(detail::as_columns(keys)),
                               detail::order_of<Less, Keys>());
}

template <detail::columns Keys, detail::order_on<Keys> Less = less<>>
std::size_t max_element(const Keys& keys, const Less& = {}) {
    return detail::max_element(detail::lower_columns(detail::as_columns(keys)),
                               detail::order_of<Less, Keys>());
}

} // namespace vex
