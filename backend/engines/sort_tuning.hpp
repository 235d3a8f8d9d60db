// Chooses the shapes of the engines that order keys. No result depends on them.
#pragma once

#include "engines/records.hpp"
#include "engines/tuning.hpp"

#include <cstddef>
#include <optional>

namespace vex::detail {

inline constexpr std::size_t radix = 256;

struct radix_plan {
    launch_plan pass;
    bool stages_values; ///< values cross shared memory, and not merely their offsets
    bool wide_counts;
};

/// Returns nothing if the device has too little shared memory for these records.
std::optional<radix_plan> plan_radix(const site& where, record_bytes bytes);

/// For the kernel that counts all the digits of a one-sweep sort.
struct digit_count_plan {
    launch_plan launch;
    std::size_t blocks;
    std::size_t copies; ///< of each counter
};

digit_count_plan plan_digit_count(const site& where, const radix_plan& plan, std::size_t key_bytes);

struct merge_plan {
    launch_plan first_runs; ///< its tile is a whole number of the merges' tiles
    launch_plan merges;
    launch_plan splits;
};

merge_plan plan_merge(const site& where, record_bytes bytes);

launch_plan plan_search(const site& where, std::size_t key_bytes);

} // namespace vex::detail
