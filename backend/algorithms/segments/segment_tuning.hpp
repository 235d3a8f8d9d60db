// Chooses the shape of a launch over segments. As in tuning.hpp, timings play no part.
#pragma once

#include "launch/tuning.hpp"

namespace vex::detail {

/// A block keeps one accumulator in shared memory for each item of its tile.
launch_plan plan_segments(const backend::command_queue& queue, const workload& work);

/// A tile's loads begin at a multiple of this many items.
std::size_t segment_alignment(const tile_shape& shape);

/// A tile's share of the merge path. It leaves room for the items that alignment puts before its own.
std::size_t segment_steps(const tile_shape& shape);

} // namespace vex::detail
