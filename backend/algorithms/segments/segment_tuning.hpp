// Chooses the shape of a launch over segments. As in tuning.hpp, timings play no part.
#pragma once

#include "launch/bound_recipe.hpp"

#include <cstdint>
#include <optional>

namespace vex::detail {

/// A block keeps one accumulator in shared memory for each item of its tile.
launch_plan plan_segments(const backend::command_queue& queue, const workload& work);

/// A tile's loads begin at a multiple of this many items.
std::size_t segment_alignment(const tile_shape& shape);

/// A tile's share of the merge path. It leaves room for the items that alignment puts before its own.
std::size_t segment_steps(const tile_shape& shape);

/// Longer segments are patched by a scan, and not by a walk back over their tiles.
std::size_t longest_short_segment(const tile_shape& shape);

struct equal_segments_plan {
    launch_plan launch;
    std::uint32_t lane_bits; ///< a segment has 2^lane_bits threads
};

/// Returns nothing for chunks, or if the segments are too long for a block each.
std::optional<equal_segments_plan> plan_equal_segments(const work_range& where, std::size_t length,
                                                       const workload& work, bool commutes);

} // namespace vex::detail
