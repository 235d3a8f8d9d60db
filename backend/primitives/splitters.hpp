// Cuts sorted runs that lie on several devices at an exact rank. Equivalent keys are ordered by run and then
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
/// queues. Returns the cut that has the `rank` first records of them all. It lies at or after `earlier`,
/// whatever the order says.
cut split_at(std::size_t rank, const cut& earlier, std::span<const records> sources,
             const function_ref& order);

} // namespace vex::detail
