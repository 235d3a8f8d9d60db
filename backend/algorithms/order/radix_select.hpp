// The radix selection engine, which finds the front of a stable sort. It reads the keys about once, and the
// host need not know what it finds.
//
// A key's index breaks its ties, so no two keys are alike, and a sample says as much of any keys as of
// distinct ones. From a sample, one block finds a bound that a few more keys than are wanted will lie within.
// One pass lists those candidates. If the wanted keys fit a tile, one block selects them from the list, and
// sorts them. Otherwise the list is made in the keys' order, and goes to a stable sort.
//
// Where the sample has misled, the last block selects from the whole input, which is slow but right. Small
// inputs go straight to that block.
#pragma once

#include "algorithms/each/records.hpp"

namespace vex::detail {

/// Whether the keys are one column of numbers, and `order` is built in.
bool suits_radix_select(const term& keys, const callable& order);

/// Writes the first `count` records of a stable sort of one partition, which has at least so many, to the
/// same partition of `output`. The values, if any, are positions. The output shares no memory with the input.
void radix_select(const layout& shape, std::size_t part, const records& input, std::size_t count,
                  const records& output, const callable& order);

} // namespace vex::detail
