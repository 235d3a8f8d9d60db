// As small.cpp, for the primitives that order keys.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/sorting.hpp"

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

// The block of a small shape sorts 192 keys, and a sample of these misleads it in one of the calls.
BOOST_AUTO_TEST_CASE(top_k_gives_the_serial_result) {
    std::vector<std::uint32_t> host = random_items<std::uint32_t>(900);
    for (std::uint32_t& key : host)
        key &= 0x303;
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        BOOST_TEST(selects_stably(queues, host, {5, 75, 200, 240}));
    });
}

BOOST_AUTO_TEST_CASE(several_devices_give_the_serial_result) {
    const queue_list queues = small_shapes().front().applied_to(make_queues(2));
    BOOST_TEST(sorts_stably(queues, random_items<std::uint32_t>(500), by_remainder{}, by_remainder{}));
}

BOOST_AUTO_TEST_SUITE_END()
