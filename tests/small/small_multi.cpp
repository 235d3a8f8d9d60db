// As small.cpp, for random numbers, for lambdas, and for gather and scatter.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/random_samples.hpp"
#include "support/use_lambdas.hpp"

#include <vexil/copy.hpp>

using namespace test;

BOOST_AUTO_TEST_SUITE(small_multi)

BOOST_AUTO_TEST_CASE(random_numbers_follow_their_streams) {
    const queue_list queues = make_queues();
    const auto [words, reals, normals] =
        draw<vex::Random<cl_uint, vex::random::threefry>, vex::Random<float>, vex::RandomNormal<cl_float2>>(
            queues, 3, 0, 42);
    BOOST_TEST(holds(words, {2384952615, 1868594139, 314052978}));
    BOOST_TEST(follows<vex::Random<float>>(reals, 0, 42, 0));
    BOOST_TEST(follows<vex::RandomNormal<cl_float2>>(normals, 0, 42, 64));
}

BOOST_AUTO_TEST_CASE(a_repeated_index_is_scattered_to_once) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, {0, 0, 0});
    vex::scatter(queues, 3, {2, 0, 2})(std::vector{5, 6, 7}, items);
    BOOST_TEST(holds(items, {6, 0, 7}));
}

BOOST_AUTO_TEST_CASE(lambdas_and_all_pairs) {
    BOOST_TEST(holds(use_lambdas(make_queues()), {153, 556, 9}));
}

BOOST_AUTO_TEST_SUITE_END()
