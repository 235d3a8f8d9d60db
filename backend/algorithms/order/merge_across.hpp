// Cuts sorted runs that lie on several devices at exact ordinals. Equivalent keys are ordered by run and then
// by index, so any keys split evenly and stably. Only the devices compare keys; the host sees their ordinals.
#pragma once

#include "algorithms/each/records.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace vex::detail {

/// For each run, a number of its first records.
using cut = std::vector<std::size_t>;

/// The runs are the partitions of each of the `sources` in turn, whose columns are vectors on the same
/// queues. For each of the ascending `ordinals`, returns the cut that has so many first records of them all.
/// Each lies at or after the one before, whatever the order says.
std::vector<cut> split_at(const std::vector<std::size_t>& ordinals, std::span<const records> sources,
                          const callable& order);

/// Merges the sorted partitions of all the `sources` into `output`, stably. Exact splitters say which records
/// each partition of the output wants, one exchange brings them to its part of `inbox`, and its device merges
/// them.
///
/// All columns are vectors on the same queues. `inbox` is like `output`, which may be a source. Blocks.
void merge_across(std::span<const records> sources, const records& inbox, const records& output,
                  const callable& order);

} // namespace vex::detail
