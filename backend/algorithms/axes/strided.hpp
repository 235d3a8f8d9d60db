// Item-by-item work on strided operands. The axes follow the target's order in memory, so stores are
// contiguous where they can be; operands that lie along another axis are turned round in a tile.
#pragma once

#include "algorithms/axes/placement.hpp"

namespace vex::detail {

/// The terms are dissolved and ready, the target is vectors, and no store can come before a read of its item.
/// Returns false, having done nothing, if the targets have no axes in common.
bool store_strided(const term& target, const term& value, std::size_t size, const queue_list& queues);

} // namespace vex::detail
