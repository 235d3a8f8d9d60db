#pragma once

#include "algorithms/fold/fold.hpp"

namespace vex::detail {

enum class order_end { least, greatest };

/// Picks the first of `size` keys at that end of the order. An accumulator is its index, and then the key.
fold indexed_fold(const term& keys, const callable& order, order_end wanted, std::size_t size);

} // namespace vex::detail
