// The primitives that rely on sorted keys: merge, lower_bound and upper_bound.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/sorting.hpp"

#include <vexil/element_index.hpp>
#include <vexil/merge.hpp>
#include <vexil/operators.hpp>
#include <vexil/sort.hpp>

#include <cmath>
#include <tuple>
#include <utility>

using namespace test;

namespace {

using words = std::vector<std::uint32_t>;
using device_words = vex::vector<std::uint32_t>;

words joined(words left, const words& right) {
    left.insert(left.end(), right.begin(), right.end());
    return left;
}

words sorted_words(std::size_t size, unsigned seed) {
    return stably_sorted(random_items<std::uint32_t>(size, seed), by_remainder{});
}

/// Each pair of sizes, under small shapes on one device and the device's own on several.
void for_each_pair(const std::function<void(const queue_list&, std::size_t, std::size_t)>& body) {
    const auto on = [&](const queue_list& queues) {
        for (const auto& [a, b] :
             {std::pair{0, 0}, {0, 5}, {5, 0}, {1, 1}, {191, 1}, {96, 97}, {3, 40'000}, {30'011, 20'003}}) {
            BOOST_TEST_INFO_SCOPE(a << " and " << b << " items");
            body(queues, a, b);
        }
    };
    for_each_plan(small_shapes(), on);
    for_each_layout(on);
}

} // namespace

BOOST_AUTO_TEST_SUITE(merge)

BOOST_AUTO_TEST_CASE(ties_go_to_the_left) {
    for_each_pair([](const queue_list& queues, std::size_t a, std::size_t b) {
        const words left = sorted_words(a, 1);
        const words right = sorted_words(b, 2);
        device_words keys;
        device_words origins;
        vex::merge_by_key(
            device_words(queues, left), device_words(queues, indices_below(a)), device_words(queues, right),
            device_words(queues,
                         tabulate(b, [&](std::size_t i) { return static_cast<std::uint32_t>(a + i); })),
            keys, origins, by_remainder{});
        const words order = stable_order(joined(left, right), by_remainder{});
        BOOST_TEST(holds(origins, order));
        BOOST_TEST(holds(keys, permuted(joined(left, right), order)));
    });
}

BOOST_AUTO_TEST_CASE(unsorted_inputs_lose_nothing) {
    for_each_pair([](const queue_list& queues, std::size_t a, std::size_t b) {
        const words left = random_items<std::uint32_t>(a, 1);
        const words right = random_items<std::uint32_t>(b, 2);
        const device_words lefts(queues, left);
        const device_words rights(queues, right);
        device_words keys;
        device_words values;
        vex::merge_by_key(lefts, lefts, rights, rights, keys, values, by_remainder{});
        BOOST_TEST(holds(values, download(keys)));
        BOOST_TEST(holds(stably_sorted(download(keys)), stably_sorted(joined(left, right))));
    });
}

BOOST_AUTO_TEST_CASE(expressions_merge_in_the_outputs_types) {
    for (const std::size_t parts : {1, 2}) {
        const queue_list queues = make_queues(parts);
        const vex::vector<float> reals(queues, std::vector<float>{NAN, 7.5F, -0.0F, -3.0F});
        vex::vector<double> merged;
        vex::merge(reals, 40 - vex::element_index(0, 41), merged, vex::greater<>());

        std::vector<double> expected = tabulate(41, [](std::size_t i) { return static_cast<double>(i); });
        expected.insert(expected.begin(), {NAN, 7.5, -0.0, -3.0});
        BOOST_TEST(holds_bits(merged, stably_sorted(expected, nans_first{})));
    }
}

BOOST_AUTO_TEST_CASE(bounds_are_those_of_the_standard_library) {
    for_each_pair([](const queue_list& queues, std::size_t sorted_size, std::size_t count) {
        const words sorted = sorted_words(sorted_size, 1);
        const words needles = random_items<std::uint32_t>(count, 2);
        const device_words haystack(queues, sorted);
        device_words positions;

        vex::lower_bound(haystack, device_words(queues, needles), positions, by_remainder{});
        BOOST_TEST(holds(positions, tabulate(count, [&](std::size_t i) {
                             return static_cast<std::uint32_t>(
                                 std::ranges::lower_bound(sorted, needles[i], by_remainder{}) -
                                 sorted.begin());
                         })));

        vex::copy(needles, positions);
        vex::upper_bound(haystack, positions, positions, by_remainder{});
        BOOST_TEST(holds(positions, tabulate(count, [&](std::size_t i) {
                             return static_cast<std::uint32_t>(
                                 std::ranges::upper_bound(sorted, needles[i], by_remainder{}) -
                                 sorted.begin());
                         })));
    });
}

BOOST_AUTO_TEST_CASE(tuples_of_expressions_are_searched) {
    for (const std::size_t parts : {1, 2}) {
        const auto i = vex::element_index(0, 1000);
        const vex::vector<std::size_t> needles(make_queues(parts),
                                               std::vector<std::size_t>{0, 37, 999, 5000});
        vex::vector<int> positions;
        vex::lower_bound(std::tie(i / 10, i % 10), std::tie(needles / 10, needles % 10), positions);
        BOOST_TEST(holds(positions, {0, 37, 999, 1000}));
    }
}

BOOST_AUTO_TEST_CASE(bad_operands_throw_before_anything_changes) {
    const queue_list queues = make_queues();
    const device_words left(queues, indices_below(300));
    const device_words elsewhere(make_queues(2), 300);
    device_words output(queues, words(599, 7));
    vex::vector<std::uint8_t> narrow;

    BOOST_TEST(throws([&] { vex::merge(left, left, output); }, {"merge", "600", "599"}));
    BOOST_TEST(throws([&] { vex::merge(left, elsewhere, output); }, {"merge", "devices"}));
    BOOST_TEST(throws([&] { vex::lower_bound(left, left, output); }, {"lower_bound", "300", "599"}));
    BOOST_TEST(throws([&] { vex::upper_bound(left, left, narrow); }, {"upper_bound", "300", "uchar"}));
    BOOST_TEST(holds(output, words(599, 7)));
}

BOOST_AUTO_TEST_SUITE_END()
