// The radix sort engine: one stable pass for each byte in which the keys differ, from the lowest up. Where
// the leading bytes tell nearly all keys apart, it passes over only those, and then settles the ties.
#pragma once

#include "algorithms/each/records.hpp"

namespace vex::detail {

/// Whether `order` is built in, the keys are columns of numbers and not very few, and the device has room for
/// the records.
bool suits_radix_sort(const work_range& where, const records& items, const callable& order);

/// Sorts `items` in place, and leaves `spare`, which is like them, in disorder. Blocks, unless the keys are
/// few.
void radix_sort(const work_range& where, const records& items, const records& spare, const callable& order);

/// Whether the first pass can read these keys and values, which may be expressions, where they are.
bool can_radix_sort_from(const records& input, const records& output);

/// The same, from such an input, which shares no memory with the other two. It saves a copy or two.
void radix_sort(const work_range& where, const records& input, const records& output, const records& spare,
                const callable& order);

} // namespace vex::detail
