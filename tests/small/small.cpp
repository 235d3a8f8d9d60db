// A compact pass over every kernel under each schedule, for tools that slow kernels down a thousandfold:
// Oclgrind and compute-sanitizer.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

using namespace test;

namespace {

/// Full tiles and a partial one: on one device in both shapes, and on several in the small one.
void for_each_small_input(const std::function<void(const queue_list&, std::size_t)>& body) {
    for (const plan& each : small_shapes()) {
        BOOST_TEST_INFO_SCOPE(each.name);
        body(each.applied_to(make_queues()), 2000);
        body(each.applied_to(make_weighted_queues({1, 0, 1})), 1700);
    }
    for_each_plan(tuned_shapes(), [&](const queue_list& queues) { body(queues, 20'001); });
}

} // namespace

BOOST_AUTO_TEST_SUITE(small)

BOOST_AUTO_TEST_CASE(assignment_gives_the_serial_result) {
    for_each_small_input([](const queue_list& queues, std::size_t size) {
        const std::vector<affine> maps = random_maps(size);
        const compose then;
        vex::vector<affine> items(queues, maps);
        items = then.device(items, first_map);
        BOOST_TEST(holds(items, tabulate(size, [&](std::size_t i) { return then(maps[i], first_map); })));
    });
}

BOOST_AUTO_TEST_CASE(reductions_give_the_serial_result) {
    for_each_small_input([](const queue_list& queues, std::size_t size) {
        const std::vector<affine> maps = random_maps(size);
        const vex::Reductor<affine, compose> fold(queues);
        BOOST_TEST(fold(vex::vector<affine>(queues, maps), first_map) ==
                   serial::fold(maps, first_map, compose{}));

        const std::vector<std::uint8_t> bytes = random_items<std::uint8_t>(size);
        const vex::Reductor<std::uint64_t> sum(queues);
        BOOST_TEST(sum(vex::vector<std::uint8_t>(queues, bytes)) ==
                   serial::fold<std::uint64_t>({bytes.begin(), bytes.end()}, 0));
    });
}

BOOST_AUTO_TEST_CASE(scans_give_the_serial_result) {
    for_each_small_input([](const queue_list& queues, std::size_t size) {
        const std::vector<affine> maps = random_maps(size);
        vex::vector<affine> items(queues, maps);
        vex::exclusive_scan(items, items, first_map, compose{});
        BOOST_TEST(holds(items, serial::exclusive_scan(maps, first_map, compose{})));

        const std::vector<std::uint32_t> words = random_items<std::uint32_t>(size);
        vex::vector<std::uint32_t> sums;
        vex::inclusive_scan(vex::vector<std::uint32_t>(queues, words), sums);
        BOOST_TEST(holds(sums, serial::inclusive_scan(words)));
    });
}

BOOST_AUTO_TEST_CASE(by_key_primitives_give_the_serial_result) {
    for_each_small_input([](const queue_list& queues, std::size_t size) {
        const std::vector<int> host_keys = random_runs(size, 9);
        const std::vector<affine> maps = random_maps(size);
        const vex::vector<int> keys(queues, host_keys);
        const vex::vector<affine> values(queues, maps);

        vex::vector<affine> output;
        vex::inclusive_scan_by_key(keys, values, output, same_key, compose{});
        BOOST_TEST(holds(output, serial::inclusive_scan_by_key(host_keys, maps, compose{})));

        vex::vector<int> run_keys;
        vex::reduce_by_key(keys, values, run_keys, output, same_key, compose{});
        BOOST_TEST(holds(run_keys, serial::run_heads(host_keys, host_keys)));
        BOOST_TEST(holds(output, serial::run_totals(host_keys, maps, compose{})));
    });
}

BOOST_AUTO_TEST_CASE(look_back_reaches_past_a_warp_of_tiles) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        const std::vector<std::uint32_t> words = random_items<std::uint32_t>(27'001);
        vex::vector<std::uint32_t> sums;
        vex::inclusive_scan(vex::vector<std::uint32_t>(queues, words), sums);
        BOOST_TEST(holds(sums, serial::inclusive_scan(words)));
    });
}

BOOST_AUTO_TEST_CASE(outputs_that_are_too_small_are_not_overrun) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        const vex::vector<int> keys(queues, random_runs(2000, 1));
        const vex::vector<affine> values(queues, random_maps(2000));
        vex::vector<int> run_keys(queues, 16);
        vex::vector<affine> totals(queues, 16);
        BOOST_TEST(
            throws([&] { vex::reduce_by_key_into(keys, values, run_keys, totals, same_key, compose{}); },
                   {"2000", "16"}));
    });
}

BOOST_AUTO_TEST_SUITE_END()
