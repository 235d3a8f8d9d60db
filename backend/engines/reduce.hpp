// The reduce engine. Items are folded tile by tile, and the totals likewise until one is left: a fixed tree,
// which keeps the order of the operands. Where blocks may wait for each other, its last two levels are one
// launch.
#pragma once

#include "engines/fold.hpp"
#include "runtime/buffer.hpp"

#include <cstddef>
#include <vector>

namespace vex::detail {

/// The total of each tile that the plan cuts the site into.
buffer reduce_tiles(const fold& items, const site& where, const launch_plan& plan,
                    backend::mem_flags flags = backend::MEM_READ_WRITE);

/// The total of the site, which is not empty: one accumulator, in a buffer with those flags.
buffer reduce_site(const fold& items, const site& where, backend::mem_flags flags = awaited_result);

/// The total of each partition that has items, in order, as bytes on the host. Blocks.
std::vector<std::byte> summarise(const fold& items, const layout& shape);

} // namespace vex::detail
