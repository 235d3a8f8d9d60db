#pragma once

#include "engines/records.hpp"

#include <span>

namespace vex::detail {

/// Merges the sorted partitions of all the `sources` into `output`, stably. Exact splitters say which records
/// each partition of the output wants, one exchange brings them to its part of `inbox`, and its device merges
/// them.
///
/// All columns are vectors on the same queues. `inbox` is like `output`, which may be a source. Blocks.
void merge_across(std::span<const records> sources, const records& inbox, const records& output,
                  const function_ref& order);

} // namespace vex::detail
