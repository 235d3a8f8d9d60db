// Sorts segments that are so short that comparing all the pairs within each beats sorting all the items.
#pragma once

#include "engines/records.hpp"

namespace vex::detail {

/// `offsets` are valid, and in the site's partition. Blocks.
bool are_short_segments(const site& where, const term& offsets, std::size_t segments);

/// `order` is built in, and `sorted` shares no memory with the rest.
void sort_short_segments(const site& where, const records& items, const term& offsets,
                         const term& segment_of_item, const function_ref& order, const records& sorted);

} // namespace vex::detail
