// Cuts sorted runs that lie on several devices at exact ranks. Equivalent keys are ordered by run and then
// by index, so any keys split evenly and stably. Only the devices compare keys; the host sees their ranks.
#pragma once

#include "engines/records.hpp"

#include <cstddef>
#include <span>
#include <vector>

namespace vex::detail {

/// For each run, a number of its first records.
using cut = std::vector<std::size_t>;

/// The runs are the partitions of each of the `sources` in turn, whose columns are vectors on the same
/// queues. For each of the ascending `ranks`, returns the cut that has so many first records of them all.
/// Each lies at or after the one before, whatever the order says.
std::vector<cut> split_at(const std::vector<std::size_t>& ranks, std::span<const records> sources,
                          const function_ref& order);

} // namespace vex::detail
