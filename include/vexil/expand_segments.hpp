// From the offsets of segments to the segment of each item. Both forms resize their outputs to the last
// offset. Unless the offsets ascend from 0, they throw and change nothing.
#pragma once

#include <vexil/detail/segment_primitives.hpp>
#include <vexil/vector.hpp>

#include <concepts>

namespace vex {

/// `segment_of_item[i]` is the s for which `offsets[s] <= i < offsets[s + 1]`.
template <detail::integer_expression Offsets, detail::integer_output Segments>
void expand_segments(const Offsets& offsets, Segments&& segment_of_item) {
    detail::expand_segments(detail::lower(detail::as_node(offsets)),
                            detail::lower(detail::as_node(segment_of_item)), std::nullopt);
}

/// `rank_in_segment[i]` is `i - offsets[s]`.
template <detail::integer_expression Offsets, detail::integer_output Segments, detail::integer_output Ranks>
void expand_segments(const Offsets& offsets, Segments&& segment_of_item, Ranks&& rank_in_segment) {
    detail::expand_segments(detail::lower(detail::as_node(offsets)),
                            detail::lower(detail::as_node(segment_of_item)),
                            detail::lower(detail::as_node(rank_in_segment)));
}

} // namespace vex
