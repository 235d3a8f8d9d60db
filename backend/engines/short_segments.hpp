// Sorts segments that are so short that comparing all the pairs within each beats sorting all the items.
#pragma once

#include "engines/records.hpp"
#include "engines/segment_offsets.hpp"

namespace vex::detail {

/// Sorts each segment in place, stably, if they are short and the order is built in. Otherwise it changes
/// nothing, and returns false. `longest` is what the offsets give. It may block.
bool sort_short_segments(const site& where, const records& items, const segment_offsets& offsets,
                         std::size_t longest, const function_ref& order);

} // namespace vex::detail
