// As small.cpp, for sparse products.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/matrices.hpp"

using namespace test;

namespace {

void check_products(const queue_list& queues) {
    const std::vector<double> host = small_numbers(150);
    const vex::vector<double> x(queues, host);
    for (const host_matrix& matrix : {banded_matrix(150), even_matrix(70, 150), skewed_matrix(101, 150)})
        BOOST_TEST(holds(vex::vector<double>(matrix.on(queues) * x), matrix * host));
}

} // namespace

BOOST_AUTO_TEST_SUITE(small_sparse)

BOOST_AUTO_TEST_CASE(products_give_the_serial_result) {
    const plan_list plans = small_shapes();
    check_products(plans.front().applied_to(make_queues()));
    check_products(plans.back().applied_to(make_queues()));
}

BOOST_AUTO_TEST_CASE(ghosts_stay_in_bounds_with_wide_indices) {
    plan wide = small_shapes().front();
    wide.choices.wide_counts = true;
    const queue_list first = make_queues();
    check_products(wide.applied_to({first[0], vex::backend::duplicate_queue(first[0])}));
}

BOOST_AUTO_TEST_SUITE_END()
