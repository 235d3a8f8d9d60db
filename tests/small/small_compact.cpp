// Every kernel of the selections, of the searches for one item and of adjacent_difference, under each
// schedule, for tools that slow kernels down.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/selections.hpp"
#include "support/serial.hpp"

#include <vexil/adjacent_difference.hpp>
#include <vexil/compaction.hpp>
#include <vexil/operators.hpp>

#include <numeric>

using namespace test;

BOOST_AUTO_TEST_SUITE(small_compact)

BOOST_AUTO_TEST_CASE(selections_give_the_serial_result) {
    const std::vector<int> host = random_between(0, 3, 1700);
    const auto parities = tabulate(host.size(), [&](std::size_t i) { return host[i] & 1; });
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<int> items(queues, host);
        vex::vector<int> outputs;
        vex::stable_partition(items, items & 1, outputs);
        BOOST_TEST(holds(outputs, serial::stable_partition(host, parities)));
        vex::copy_if(items, items & 1, outputs);
        BOOST_TEST(holds(outputs, serial::copy_if(host, parities)));
        vex::unique(items, outputs);
        BOOST_TEST(holds(outputs, serial::run_heads(host, host)));

        vex::vector<int> few(queues, 16);
        BOOST_TEST(throws([&] { vex::copy_if_into(items, items & 1, few); }, {"16"}));
    });
}

BOOST_AUTO_TEST_CASE(min_element_gives_the_serial_result) {
    const std::vector<int> host = random_between(0, 500, 1700);
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        BOOST_TEST(vex::min_element(vex::vector<int>(queues, host)) ==
                   static_cast<std::size_t>(std::ranges::min_element(host) - host.begin()));
    });
}

BOOST_AUTO_TEST_CASE(find_if_and_adjacent_difference_give_the_serial_result) {
    const std::vector<int> host =
        tabulate(1700, [](std::size_t i) { return i < 1100 ? 0 : static_cast<int>(i % 7); });
    std::vector<int> steps(host.size());
    std::adjacent_difference(host.begin(), host.end(), steps.begin());
    for_each_plan(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<int> items(queues, host);
        BOOST_TEST(vex::find_if(items) == 1100U);
        vex::vector<int> output;
        vex::adjacent_difference(items, output);
        BOOST_TEST(holds(output, steps));
    });
}

BOOST_AUTO_TEST_SUITE_END()
