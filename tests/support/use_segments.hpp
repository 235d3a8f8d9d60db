// Calls that reach every kernel file of the primitives on segments.
#pragma once

#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/segments.hpp>
#include <vexil/vector.hpp>

namespace test {

/// A mock's reads give zeros. On one device that passes for valid offsets. On several it does so only where
/// there are no items, which is how the scan that patches long segments is reached.
inline void use_segments(const queue_list& queues) {
    const queue_list one{queues.front()};
    const vex::vector<int> offsets(one, 1 << 16);
    vex::vector<float> reals(one, 1 << 24);
    vex::vector<float> sums;
    vex::segmented_reduce(reals, offsets, sums);

    vex::vector<float> equal_sums;
    vex::segmented_reduce(reals, vex::equal_segments(1 << 19, 32), equal_sums);

    vex::segmented_sort(reals, offsets);
    vex::segmented_sort(reals, vex::vector<int>(one, 1 << 18));
    vex::segmented_sort(reals, vex::vector<int>(one, 1 << 22));

    vex::vector<affine> totals;
    vex::segmented_reduce(vex::vector<affine>(one, 1 << 24), offsets, totals, first_map, compose{});

    vex::vector<float> spread;
    vex::segmented_reduce(vex::vector<float>(queues, 0), vex::vector<int>(queues, 1 << 16), spread);

    vex::vector<int> segments;
    vex::vector<int> ranks;
    vex::expand_segments(offsets, segments, ranks);
}

/// Their formulas are the same under every schedule.
inline void use_known_segments(const queue_list& queues) {
    vex::vector<float> reals(queues, 1 << 24);
    vex::segmented_inclusive_scan(reals, vex::equal_segments(1 << 20, 16), reals);
}

} // namespace test
