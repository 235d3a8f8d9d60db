// As small.cpp, for device scalars and recordings.
#include "support/checks.hpp"
#include "support/use_loops.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_loops)

BOOST_AUTO_TEST_CASE(fused_folds_in_a_loop_of_replays) {
    for_each_plan(small_shapes(),
                  [](const queue_list& queues) { BOOST_TEST(holds(use_loops(queues), {3, 2400})); });
}

BOOST_AUTO_TEST_SUITE_END()
