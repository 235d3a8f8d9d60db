// As small.cpp, for sparse matrices.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/matrices.hpp"

#include <vexil/spmat.hpp>

using namespace test;

namespace {

void check_products(const queue_list& queues) {
    const std::vector<double> host = small_numbers(150);
    const vex::vector<double> x(queues, host);
    for (const host_matrix& matrix : {banded_matrix(150), even_matrix(70, 150), skewed_matrix(101, 150)})
        BOOST_TEST(holds(vex::vector<double>(matrix.on(queues) * x), matrix * host));
}

/// It has repeats, and rows that take several lanes.
void check_triplets(const queue_list& queues) {
    const host_matrix host = scattered_matrix(40, 300, [](std::size_t i) { return i == 7 ? 350 : i % 3; });
    const host_triplets given = triplets_of(host).shuffled();
    const vex::SpMat<double> matrix(vex::from_triplets, queues, 40, 300, given.row, given.col, given.val);
    BOOST_TEST(holds(matrix.diagonal(), host.diagonal()));
    BOOST_TEST(
        holds(vex::vector<double>(vex::transpose(matrix) * vex::vector<double>(queues, small_numbers(40))),
              given.transposed().by_rows() * small_numbers(40)));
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

BOOST_AUTO_TEST_CASE(triplets_are_sorted_added_and_turned) {
    check_triplets(small_shapes().front().applied_to(make_queues()));
}

BOOST_AUTO_TEST_CASE(equal_bands_share_their_steps) {
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    const std::vector<int> patterns(100);
    const int offsets[] = {0, 1};
    const int column = 0;
    const double value = 2;
    const vex::SpMatCCSR<double, int, int> twice(queues[0], 100, 1, patterns.data(), offsets, &column,
                                                 &value);
    BOOST_TEST(
        holds(vex::vector<double>(twice * vex::vector<double>(queues, 100, 1.5)), std::vector(100, 3.0)));
}

BOOST_AUTO_TEST_SUITE_END()
