// Segments given by offsets: totals, scans, expansion and sorts, and a sparse product in one call.
#include "expect.hpp"

#include <vexil/vexil.hpp>

namespace {

void segments(const vex::Context& ctx) {
    vex::vector<int> values(ctx, {5, 3, 4, 9, 1});
    const vex::vector<int> offsets(ctx, {0, 3, 3, 5}); // {5, 3, 4}, {}, {9, 1}

    vex::vector<int> totals;
    vex::segmented_reduce(values, offsets, totals);
    expect(totals, {12, 0, 10});

    vex::segmented_reduce(values * values, offsets, totals, -1, vex::maximum<int>());
    expect(totals, {25, -1, 81});

    vex::vector<int> running;
    vex::segmented_inclusive_scan(values, offsets, running);
    expect(running, {5, 8, 12, 9, 10});

    vex::segmented_exclusive_scan(values, offsets, running);
    expect(running, {0, 5, 8, 0, 9});

    const vex::checked_segments lists(offsets);   // waits once
    vex::segmented_reduce(values, lists, totals); // only queued
    expect(totals, {12, 0, 10});

    const vex::vector<int> pairs(ctx, {1, 2, 3, 4, 5, 6});
    vex::segmented_reduce(pairs, vex::equal_segments(3, 2), totals);
    expect(totals, {3, 7, 11});

    vex::vector<int> segment, rank;
    vex::expand_segments(offsets, segment, rank);
    expect(segment, {0, 0, 0, 2, 2});
    expect(rank, {0, 1, 2, 0, 1});

    vex::segmented_sort_by_key(values, rank, offsets);
    expect(values, {3, 4, 5, 1, 9});
    expect(rank, {1, 2, 0, 1, 0});

    vex::segmented_sort(values, offsets, vex::greater<>());
    expect(values, {5, 4, 3, 9, 1});
}

// A permutation needs its vector on one device.
void sparse_product(const std::vector<vex::command_queue>& device) {
    const vex::vector<int> row_offsets(device, {0, 2, 3});
    const vex::vector<int> columns(device, {0, 2, 1});
    const vex::vector<float> entries(device, {1, 2, 3});
    const vex::vector<float> x(device, {1, 10, 100});
    vex::vector<float> y;

    vex::segmented_reduce(entries * vex::permutation(columns)(x), row_offsets, y);
    expect(y, {201, 30});
}

} // namespace

int main() {
    const vex::Context ctx(vex::Filter::Env);
    segments(ctx);
    sparse_product({ctx.queue(0)});
}
