// Reaches every kernel file of histogram and reduce_by_group, on a device whose reads give zeros.
#pragma once

#include "support/devices.hpp"

#include <vexil/grouping.hpp>

#include <cstdint>

namespace test {

inline void use_group(const queue_list& queues) {
    constexpr std::size_t size = 1 << 24;
    const vex::vector<int> keys(queues, size);
    const vex::vector<float> reals(queues, size);
    for (const std::size_t bins : {256, 1 << 20}) {
        vex::vector<std::uint32_t> counts(queues, bins);
        vex::histogram(keys, counts);
    }

    vex::vector<std::uint32_t> thirds(queues, 3);
    vex::histogram(reals, 0.1, 0.7, thirds);

    vex::vector<int> group_keys;
    vex::vector<std::int64_t> sums;
    vex::vector<float> totals;
    vex::reduce_by_group(keys, keys, group_keys, sums);
    vex::reduce_by_group(keys, reals, group_keys, totals);
    vex::detail::reduce_groups<vex::plus<float>>(keys, reals, group_keys, totals,
                                                 vex::detail::group_method::hash);
}

} // namespace test
