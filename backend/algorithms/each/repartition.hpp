// Vectors of one size whose items are shared out differently between the devices, as those of sub-ranges are.
#pragma once

#include "runtime/exchange/exchange.hpp"
#include "terms/operand.hpp"

#include <functional>
#include <vector>

namespace vex::detail {

/// One partition as a vector of its own, which shares the memory.
vector_storage part_of(const vector_storage& items, std::size_t part);

/// The same for a term whose vectors have been checked against `shape`. Only engines take the result.
term part_of(const term& items, const layout& shape, std::size_t part);

/// The same queues, of which the first has all of `size` items.
layout all_on_first(const queue_list& queues, std::size_t size);

/// Points the operand at a copy of its vector that has this layout.
void repartition(operand& bound, const layout& shape);

/// Calls `store` with outputs that are all partitioned like the first. Any other is replaced by a copy, whose
/// items go back afterwards.
void with_one_partition(const term& outputs, const std::function<void(const term&)>& store);
void with_one_partition(const records& outputs, const std::function<void(const records&)>& store);

} // namespace vex::detail
