// What some calls cost their queues.
#pragma once

#include "support/devices.hpp"

#include <vexil/backend/statistics.hpp>

#include <functional>

namespace test {

/// By how much the calls change each count.
inline vex::backend::statistics cost_of(const queue_list& queues, const std::function<void()>& calls) {
    using counts = vex::backend::statistics;
    const counts before = vex::backend::get_statistics(queues);
    calls();
    counts change = vex::backend::get_statistics(queues);
    for (const auto count : {&counts::compiles, &counts::disk_hits, &counts::launches, &counts::allocations,
                             &counts::waits, &counts::transferred_bytes})
        change.*count -= before.*count;
    return change;
}

/// Runs `body` on one, two and three devices, under their own schedule.
inline void on_each_layout(const test_body& body) {
    for_each_layout({plan()}, body);
}

} // namespace test
