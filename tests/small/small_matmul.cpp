// As small.cpp, for products of matrices and scans of their columns.
#include "support/products.hpp"

#include <vexil/arrays/lines.hpp>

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

BOOST_AUTO_TEST_CASE(chunks_scan_columns) {
    const queue_list queues =
        plan{"chunks", {.forced_schedule = vex::detail::schedule::chunks}}.applied_to(make_queues());
    const vex::multi_array<int, 2> ones(queues, vex::extents[258][3], 1);
    BOOST_TEST(holds(vex::vector<int>(vex::inclusive_scan(ones, 0)),
                     tabulate(774, [](std::size_t i) { return static_cast<int>(i / 3 + 1); })));
}

BOOST_AUTO_TEST_SUITE_END()
