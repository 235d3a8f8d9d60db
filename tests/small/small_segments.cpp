// As small.cpp, for the primitives on segments.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/segments.hpp"

#include <vexil/segments.hpp>

using namespace test;

namespace {

/// Short and empty segments, one of `longest` items, and more empty ones than a tile takes.
offset_list mixed_offsets(int longest) {
    offset_list offsets = offsets_by(600, [](std::size_t s) { return s % 7; });
    offsets.insert(offsets.end(), 1600, 600 + longest);
    offsets.push_back(701 + longest);
    return offsets;
}

void check(const queue_list& queues, int longest) {
    const offset_list host = mixed_offsets(longest);
    const vex::vector<int> offsets(queues, host);
    const std::vector<affine> maps = random_maps(static_cast<std::size_t>(host.back()));

    vex::vector<affine> totals;
    vex::segmented_reduce(vex::vector<affine>(queues, maps), offsets, totals, first_map, compose{});
    BOOST_TEST(holds(totals, serial::segment_totals(maps, host, first_map, compose{})));

    vex::vector<int> segments;
    vex::vector<int> ranks;
    vex::expand_segments(offsets, segments, ranks);
    BOOST_TEST(holds(segments, serial::segment_of_item(host)));
    BOOST_TEST(holds(ranks, serial::rank_in_segment(host)));
}

} // namespace

BOOST_AUTO_TEST_SUITE(small_segments)

BOOST_AUTO_TEST_CASE(segments_give_the_serial_result) {
    for_each_plan(small_shapes(), [](const queue_list& queues) { check(queues, 1702); });
    check(small_shapes().front().applied_to(make_queues()), 13'002); // long enough to be patched by a scan
    check(small_shapes().back().applied_to(make_weighted_queues({1, 0, 1})), 1702);
}

BOOST_AUTO_TEST_CASE(teams_fold_equal_segments) {
    for_each_plan(without_two_pass(small_shapes()), [](const queue_list& queues) {
        for (const std::size_t length : {21U, 301U}) {
            const std::vector<affine> maps = random_maps(3 * length);
            vex::vector<affine> totals;
            vex::segmented_reduce(vex::vector<affine>(queues, maps), vex::equal_segments(3, length), totals,
                                  first_map, compose{});
            BOOST_TEST(holds(totals, serial::segment_totals(maps, even_offsets(maps.size(), length),
                                                            first_map, compose{})));
        }
        const std::vector<std::uint32_t> words = random_items<std::uint32_t>(2'200);
        vex::vector<std::uint32_t> sums;
        vex::segmented_reduce(vex::vector<std::uint32_t>(queues, words), vex::equal_segments(2, 1'100), sums,
                              7U);
        BOOST_TEST(holds(sums, serial::segment_totals(words, even_offsets(2'200, 1'100), 7U)));
    });
}

BOOST_AUTO_TEST_CASE(a_block_sorts_one_segment_or_many_short_ones) {
    const offset_list middling{0, 0, 90, 91, 91, 170, 250, 250};
    const offset_list crowded = offsets_by(1400, [](std::size_t s) { return s < 120 ? 9 : s % 3; });
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        for (const offset_list& offsets : {middling, crowded}) {
            const std::vector<int> host = random_items<int>(static_cast<std::size_t>(offsets.back()));
            vex::vector<int> keys(queues, host);
            vex::segmented_sort(keys, vex::vector<int>(queues, offsets));
            BOOST_TEST(holds(keys, serial::sort_segments(host, offsets, std::less<>())));
        }
    });
}

BOOST_AUTO_TEST_CASE(bad_offsets_reach_nothing_out_of_bounds) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        offset_list host = random_items<int>(300);
        host.back() = 900;
        const vex::vector<int> offsets(queues, host);
        const vex::vector<affine> values(queues, random_maps(900));
        vex::vector<affine> totals;
        vex::vector<int> segments;
        vex::vector<int> ranks;
        BOOST_TEST(throws([&] { vex::segmented_reduce(values, offsets, totals, first_map, compose{}); }));
        BOOST_TEST(throws([&] { vex::expand_segments(offsets, segments, ranks); }));
    });
}

BOOST_AUTO_TEST_SUITE_END()
