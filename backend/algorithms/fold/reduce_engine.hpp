// The reduce engine. Items are folded tile by tile, and the totals likewise until one is left: a fixed tree,
// which keeps the order of the operands. Where blocks may wait for each other, its last two levels are one
// launch.
#pragma once

#include "algorithms/fold/fold.hpp"
#include "runtime/memory/buffer.hpp"

#include <cstddef>
#include <vector>

namespace vex::detail {

/// The total of each tile that the plan cuts the range into.
buffer reduce_tiles(const fold& items, const work_range& where, const launch_plan& plan,
                    backend::mem_flags flags = backend::MEM_READ_WRITE);

/// The total of the range, which is not empty: one accumulator, in a buffer with those flags.
buffer reduce_range(const fold& items, const work_range& where, backend::mem_flags flags = awaited_result);

/// The total of each partition that has items, in order, as bytes on the host. Blocks.
std::vector<std::byte> summarise(const fold& items, const layout& shape);

} // namespace vex::detail
