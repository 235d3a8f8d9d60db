#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/use_matmul.hpp"

#include <vexil/vexil.hpp>

using namespace test;

BOOST_AUTO_TEST_SUITE(real_atomics)

BOOST_AUTO_TEST_CASE(a_function_body_may_use_them_beside_those_on_integers) {
    const queue_list queues = make_queues();
    vex::vector<float> floats(queues, 4, 0.0F);
    vex::vector<double> doubles(queues, 4, 0.0);
    vex::vector<unsigned> count(queues, 1, 0U);
    vex::eval(tally_reals(vex::element_index(0, 100'000), vex::raw_pointer(floats), vex::raw_pointer(doubles),
                          vex::raw_pointer(count)));
    BOOST_TEST(holds(floats, {50'000, -100'000, -99'999, 99'999}));
    BOOST_TEST(holds(doubles, {25'000, -100'000, -99'999, 99'999}));
    BOOST_TEST(holds(count, {100'000}));
}

BOOST_AUTO_TEST_SUITE_END()
