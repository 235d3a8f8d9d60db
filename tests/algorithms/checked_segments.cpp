// Segments that are checked once or have one length, and the scans of segments.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/segments.hpp"
#include "support/serial.hpp"
#include "support/waits.hpp"

#include <vexil/segments.hpp>
#include <vexil/vexil.hpp>

#include <cmath>

using namespace test;

namespace {

/// `given` stands for the offsets.
template <class Segments>
void check_scans(const queue_list& queues, const offset_list& offsets, const Segments& given) {
    const std::vector<int> keys = serial::segment_of_item(offsets);
    const std::vector<affine> maps = random_maps(keys.size());
    vex::vector<affine> items(queues, maps);
    vex::vector<affine> output;
    vex::segmented_exclusive_scan(items, given, output, first_map, compose{});
    BOOST_TEST(holds(output, serial::exclusive_scan_by_key(keys, maps, first_map, compose{})));
    vex::segmented_inclusive_scan(items, given, items, compose{});
    BOOST_TEST(holds(items, serial::inclusive_scan_by_key(keys, maps, compose{})));
}

void check_known(const queue_list& queues, const offset_list& offsets, const vex::checked_segments& known) {
    BOOST_TEST(known.size() == offsets.size() - 1);
    const std::vector<affine> maps = random_maps(known.items());
    vex::vector<affine> totals;
    vex::segmented_reduce(vex::vector<affine>(queues, maps), known, totals, first_map, compose{});
    BOOST_TEST(holds(totals, serial::segment_totals(maps, offsets, first_map, compose{})));

    vex::vector<int> segments(queues, 1);
    vex::vector<int> ranks;
    vex::expand_segments(known, segments, ranks);
    BOOST_TEST(holds(segments, serial::segment_of_item(offsets)));
    BOOST_TEST(holds(ranks, serial::rank_in_segment(offsets)));
    check_scans(queues, offsets, known);
}

} // namespace

BOOST_AUTO_TEST_SUITE(checked_segments)

BOOST_AUTO_TEST_CASE(offsets_give_the_serial_result_checked_or_not) {
    for_each_layout(without_two_pass(small_shapes()), [](const queue_list& queues) {
        for (const std::size_t size : {0U, 1U, 49U, 20'003U}) {
            for (const auto& [name, host] : segmentations(size)) {
                BOOST_TEST_INFO_SCOPE(size << " items in " << name);
                vex::vector<int> offsets(queues, host);
                check_scans(queues, host, offsets);
                const vex::checked_segments known(offsets);
                vex::copy(offset_list(host.size(), -1), offsets);
                check_known(queues, host, known);
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(equal_segments_give_the_serial_result) {
    for_each_layout(without_two_pass(small_shapes()), [](const queue_list& queues) {
        for (const auto& [count, length] :
             {std::pair{0U, 4U}, {5U, 0U}, {1U, 1U}, {48U, 1U}, {999U, 16U}, {2U, 20'001U}}) {
            BOOST_TEST_INFO_SCOPE(count << " segments of " << length);
            offset_list offsets;
            for (unsigned s = 0; s <= count; ++s)
                offsets.push_back(static_cast<int>(s * length));
            check_known(queues, offsets, vex::equal_segments(count, length));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_team_folds_each_equal_segment_alike_in_one_launch,
                     *boost::unit_test::precondition(has_tiles)) {
    const queue_list queues = tuned_shapes().front().applied_to(make_queues());
    for (const std::size_t length : {1U, 3U, 4U, 20U, 33U, 700U, 1'023U, 4'096U, 9'001U, 20'000U}) {
        BOOST_TEST_INFO_SCOPE("segments of " << length);
        constexpr std::size_t count = 131;
        const vex::checked_segments equal = vex::equal_segments(count, length);
        const offset_list offsets = even_offsets(count * length, length);
        const auto host = tabulate(count * length, [](std::size_t i) { return static_cast<float>(i % 97); });
        vex::vector<float> values(queues, host);
        vex::vector<float> totals;
        BOOST_TEST(cost_of(queues, [&] { vex::segmented_reduce(values, equal, totals, 5.0F); }).launches ==
                   1U);
        BOOST_TEST(holds(totals, serial::segment_totals(host, offsets, 5.0F)));

        vex::copy(tabulate(host.size(), [&](std::size_t i) { return std::sqrt(host[i % length]); }), values);
        vex::segmented_reduce(values, equal, totals, 5.0F);
        BOOST_TEST(holds(totals, std::vector<float>(count, download(totals).front())));

        const std::vector<affine> maps = random_maps(host.size());
        vex::vector<affine> composed;
        vex::segmented_reduce(vex::vector<affine>(queues, maps), equal, composed, first_map, compose{});
        BOOST_TEST(holds(composed, serial::segment_totals(maps, offsets, first_map, compose{})));
    }
}

BOOST_AUTO_TEST_CASE(values_may_be_partitioned_in_another_way) {
    const queue_list queues = make_queues(3);
    const offset_list host = skewed_offsets(500);
    const std::vector<affine> maps = random_maps(900);
    vex::vector<affine> items(queues, maps);
    vex::vector<affine> totals(queues, host.size() - 1);
    vex::segmented_reduce(vex::subrange(items, 0, 500), vex::checked_segments(vex::vector<int>(queues, host)),
                          totals, first_map, compose{});
    BOOST_TEST(holds(totals, serial::segment_totals(maps, host, first_map, compose{})));
}

BOOST_AUTO_TEST_CASE(they_tell_a_lambda_the_devices) {
    const queue_list queues = make_queues(2);
    const vex::vector<int> prices(queues, {5, 9, 2, 7, 3});
    const vex::checked_segments shops(vex::vector<int>(queues, {0, 2, 5}));
    const auto cheaper = [&prices](auto a, auto b) { return if_else(prices[b] < prices[a], b, a); };
    vex::vector<int> so_far;
    vex::segmented_inclusive_scan(vex::element_index(0, 5), shops, so_far, cheaper);
    BOOST_TEST(holds(so_far, {0, 0, 2, 2, 2}));
    vex::vector<int> cheapest;
    vex::segmented_reduce(vex::element_index(0, 5), shops, cheapest, 1, cheaper);
    BOOST_TEST(holds(cheapest, {0, 2}));
}

BOOST_AUTO_TEST_CASE(floats_get_the_bits_that_plain_offsets_give) {
    const queue_list queues = make_queues();
    const auto roots = tabulate(1'200'000, [](std::size_t i) { return std::sqrt(static_cast<float>(i)); });
    const vex::vector<float> values(queues, roots);
    for (const std::size_t length : {50'000U, 600'000U}) {
        const vex::vector<int> offsets(queues, even_offsets(roots.size(), length));
        vex::vector<float> plain;
        vex::vector<float> totals;
        vex::segmented_reduce(values, offsets, plain);
        vex::segmented_reduce(values, vex::checked_segments(offsets), totals);
        BOOST_TEST(holds(totals, download(plain)));
    }
}

BOOST_AUTO_TEST_CASE(each_kind_of_sort_takes_them) {
    const queue_list queues = make_queues();
    const std::vector<int> host = random_items<int>(40'000);
    for (const offset_list& offsets :
         {even_offsets(40'000, 4), even_offsets(40'000, 100), skewed_offsets(40'000)}) {
        vex::vector<int> keys(queues, host);
        vex::segmented_sort(keys, vex::checked_segments(vex::vector<int>(queues, offsets)));
        BOOST_TEST(holds(keys, serial::sort_segments(host, offsets)));
    }
    vex::vector<int> keys(queues, host);
    vex::segmented_sort(keys, vex::equal_segments(400, 100));
    BOOST_TEST(holds(keys, serial::sort_segments(host, even_offsets(40'000, 100))));
}

BOOST_AUTO_TEST_CASE(mistakes_are_named_and_change_nothing) {
    on_each_layout([](const queue_list& queues) {
        const vex::vector<int> bad(queues, {0, 4, 3, 6});
        const std::vector<affine> maps = random_maps(6);
        vex::vector<affine> items(queues, maps);
        vex::vector<affine> totals;
        vex::vector<int> keys(queues, 6);
        BOOST_TEST(throws([&] { vex::checked_segments{bad}; }, {"checked_segments", "offset 2 is 3"}));
        BOOST_TEST(throws([&] { vex::record(queues, [&] { vex::checked_segments{bad}; }).replay(); },
                          {"record: checked_segments must wait"}));
        BOOST_TEST(throws([&] { vex::segmented_inclusive_scan(items, bad, items, compose{}); },
                          {"segmented_inclusive_scan", "offset 2 is 3"}));

        const vex::checked_segments eight = vex::equal_segments(2, 4);
        const char* sizes = "8 items in the segments but 6";
        BOOST_TEST(throws([&] { vex::segmented_inclusive_scan(items, eight, items, compose{}); }, {sizes}));
        BOOST_TEST(
            throws([&] { vex::segmented_reduce(items, eight, totals, first_map, compose{}); }, {sizes}));
        BOOST_TEST(throws([&] { vex::segmented_sort(keys, eight); }, {sizes}));
        BOOST_TEST(holds(items, maps));
        BOOST_TEST(totals.size() == 0U);
    });
    BOOST_TEST(throws([] { vex::equal_segments(std::size_t{1} << 32, std::size_t{1} << 32); }, {"too many"}));
}

BOOST_AUTO_TEST_CASE(no_call_waits_so_all_can_be_replayed) {
    on_each_layout([](const queue_list& queues) {
        const offset_list host = even_offsets(3000, 30);
        const std::vector<int> keys = serial::segment_of_item(host);
        for (const vex::checked_segments& known :
             {vex::checked_segments(vex::vector<int>(queues, host)), vex::equal_segments(100, 30)}) {
            std::vector<affine> maps = random_maps(3000);
            vex::vector<affine> items(queues, maps);
            vex::vector<affine> totals(queues, 100);
            vex::vector<int> segments(queues, 3000);
            vex::vector<int> ranks(queues, 3000);
            const auto step = [&] {
                vex::segmented_inclusive_scan(items, known, items, compose{});
                vex::segmented_reduce(items, known, totals, first_map, compose{});
                vex::expand_segments(known, segments, ranks);
            };
            step();
            BOOST_TEST(cost_of(queues, step).waits == 0U);
            vex::record(queues, step).replay(2);
            for (int round = 0; round < 4; ++round)
                maps = serial::inclusive_scan_by_key(keys, maps, compose{});
            BOOST_TEST(holds(totals, serial::segment_totals(maps, host, first_map, compose{})));
            BOOST_TEST(holds(segments, keys));
        }
    });
}

BOOST_AUTO_TEST_SUITE_END()
