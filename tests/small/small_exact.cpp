// As small.cpp, for exact sums.
#include "support/exact_sums.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_exact)

BOOST_AUTO_TEST_CASE(blocks_tally_their_items) {
    const summing::keyed_runs<double> input(summing::random_runs<double>(summing::range::narrow, 20, 1500));
    for (const std::size_t devices : {1, 2}) {
        const queue_list queues = small_shapes().front().applied_to(make_queues(devices));
        BOOST_TEST(summing::sums_to(queues, input.values, summing::true_sum(input.values)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
