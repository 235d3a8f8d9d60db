// As small.cpp, for histogram and reduce_by_group.
#include "support/groups.hpp"
#include "support/items.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_group)

BOOST_AUTO_TEST_CASE(histograms_give_the_serial_result) {
    for_each_plan(bin_plans(small_shapes()), [](const queue_list& queues) {
        // On a GPU: several counters for each bin, windows of bins, and a cache of them.
        for (const int bins : {5, 13'000, 150'000})
            BOOST_TEST(counts_serially(queues, random_between(-1, std::min(bins, 13'000), 900),
                                       static_cast<std::size_t>(bins)));
    });
}

BOOST_AUTO_TEST_CASE(bins_give_the_serial_result) {
    for_each_plan(bin_plans(small_shapes()), [](const queue_list& queues) {
        const std::vector<int> bins = random_between(1, 20, 5000);
        BOOST_TEST(fills_bins_serially(queues, bins, 30, random_maps(bins.size()), compose{}));
        BOOST_TEST(fills_bins_serially(queues, bins, 30, random_items<std::uint64_t>(bins.size()),
                                       vex::plus<std::uint64_t>()));
    });
}

BOOST_AUTO_TEST_CASE(each_key_gets_one_number) {
    for_each_plan(bin_plans(small_shapes()), [](const queue_list& queues) {
        for (const std::size_t limit : {10, 300})
            BOOST_TEST(numbers_each_key_once(queues, random_between(1, 200, 1701), limit));
    });
}

BOOST_AUTO_TEST_SUITE_END()
