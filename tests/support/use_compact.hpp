// Calls that reach every kernel file of the selections, min_element, find_if and adjacent_difference.
#pragma once

#include "support/devices.hpp"

#include <vexil/adjacent_difference.hpp>
#include <vexil/compaction.hpp>
#include <vexil/operators.hpp>

#include <cstddef>
#include <cstdint>

inline void use_compact(const test::queue_list& queues) {
    constexpr std::size_t size = 1 << 26;
    const vex::vector<std::uint32_t> items(queues, size);
    vex::vector<std::uint32_t> outputs;
    vex::stable_partition(items, items & 1, outputs);
    vex::copy_if(items, items & 1, outputs);
    vex::unique(items, outputs);
    vex::max_element(vex::vector<float>(queues, size));
    vex::find_if(items);
    vex::vector<std::uint32_t> steps;
    vex::adjacent_difference(items, steps);
}
