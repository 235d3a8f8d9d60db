// As small.cpp, for the primitives that order keys.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/sorting.hpp"

#include <vexil/merge.hpp>
#include <vexil/sort.hpp>

using namespace test;

BOOST_AUTO_TEST_SUITE(small_sort)

BOOST_AUTO_TEST_CASE(sorts_give_the_serial_result) {
    std::vector<std::uint32_t> host = random_items<std::uint32_t>(1'700);
    for (std::uint32_t& key : host)
        key &= 0xff00ff;
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        BOOST_TEST(sorts_stably(queues, host));
        BOOST_TEST(sorts_stably(queues, host, by_remainder{}, by_remainder{}));
        BOOST_TEST(loses_nothing(queues, host, by_coin{}));
    });
}

BOOST_AUTO_TEST_CASE(wide_keys_settle_their_ties) {
    const std::vector<std::uint64_t> host = with_ties(random_items<std::uint64_t>(2'500), 12);
    for_each_plan(small_shapes(), [&](const queue_list& queues) { BOOST_TEST(sorts_stably(queues, host)); });
}

// The block of a small shape sorts 192 keys, and a sample of these misleads it in one of the calls.
BOOST_AUTO_TEST_CASE(top_k_gives_the_serial_result) {
    std::vector<std::uint32_t> host = random_items<std::uint32_t>(900);
    for (std::uint32_t& key : host)
        key &= 0x303;
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        BOOST_TEST(selects_stably(queues, host, {5, 75, 200, 240}));
    });
}

BOOST_AUTO_TEST_CASE(many_tiles_are_given_their_splits) {
    const std::vector<std::uint32_t> host = random_items<std::uint32_t>(3'100);
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        const std::vector<std::uint32_t> sorted = stably_sorted(host, by_remainder{});
        const vex::vector<std::uint32_t> left(queues, host);
        const vex::vector<std::uint32_t> right(queues, sorted);
        const vex::vector<std::uint32_t> none(queues, 0);
        vex::vector<std::uint32_t> merged;
        vex::merge(none, right, merged, by_remainder{});
        BOOST_TEST(holds(merged, sorted));

        std::vector<std::uint32_t> both = host;
        both.insert(both.end(), sorted.begin(), sorted.end());
        merged.resize(queues, both.size());
        vex::merge(left, right, merged, by_remainder{});
        BOOST_TEST(holds(stably_sorted(download(merged)), stably_sorted(both)));
    });
}

// The conversion keeps the keys from the radix sort.
BOOST_AUTO_TEST_CASE(a_few_runs_under_a_built_in_order_are_merged_at_once) {
    std::vector<std::uint32_t> host = random_items<std::uint32_t>(500);
    for (std::uint32_t& key : host)
        key %= 100;
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        BOOST_TEST(sorts_stably(queues, host, vex::less<std::int64_t>()));
    });
}

BOOST_AUTO_TEST_CASE(searches_give_the_serial_result) {
    const auto evens = tabulate(1'001, [](std::size_t i) { return static_cast<int>(2 * i); });
    const auto needles = tabulate(101, [](std::size_t i) { return static_cast<int>(21 * i) - 1; });
    const auto bounds = tabulate(101, [&](std::size_t i) { return std::min((needles[i] + 1) / 2, 1'001); });
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        vex::vector<int> positions;
        vex::lower_bound(vex::vector<int>(queues, evens), vex::vector<int>(queues, needles), positions);
        BOOST_TEST(holds(positions, bounds));
    });
}

BOOST_AUTO_TEST_CASE(several_devices_give_the_serial_result) {
    const queue_list queues = small_shapes().front().applied_to(make_queues(2));
    BOOST_TEST(sorts_stably(queues, random_items<std::uint32_t>(500), by_remainder{}, by_remainder{}));
}

BOOST_AUTO_TEST_SUITE_END()
