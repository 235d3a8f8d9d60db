// As small.cpp, for products of matrices.
#include "support/products.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_matmul)

BOOST_AUTO_TEST_CASE(products_give_the_serial_result) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        if (vex::detail::schedule_of(queues.front()) == vex::detail::schedule::look_back)
            return; // as two_pass
        BOOST_TEST((multiplies_rightly<vex::float16, float>(queues, {1, 32, 20, 9})));
        BOOST_TEST(multiplies_rightly<int>(queues, {1, 2, 70, 1}));
    });
}

BOOST_AUTO_TEST_SUITE_END()
