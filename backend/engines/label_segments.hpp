// The load-balanced expansion: from the offsets of segments to the segment of each item.
#pragma once

#include "engines/segments.hpp"

#include <optional>

namespace vex::detail {

/// Stores the number of each item's segment, and its index within it. The targets are laid out as the items
/// are, and share no memory with the offsets. If those are refused, it throws and stores nothing.
void label_segments(segments& parts, const term& segment_of_item, const std::optional<term>& rank);

} // namespace vex::detail
