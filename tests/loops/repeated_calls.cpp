// A queue remembers the launches of calls that recur. Each call here comes often enough for that, with other
// data.
#include "support/checks.hpp"
#include "support/matrices.hpp"
#include "support/segments.hpp"
#include "support/sorting.hpp"
#include "support/waits.hpp"

#include <vexil/compaction.hpp>
#include <vexil/device_scalar.hpp>
#include <vexil/element_index.hpp>
#include <vexil/grouping.hpp>
#include <vexil/merge.hpp>
#include <vexil/reduce.hpp>
#include <vexil/reduce_by_key.hpp>
#include <vexil/reductor.hpp>
#include <vexil/scan.hpp>
#include <vexil/segments.hpp>
#include <vexil/views/subrange.hpp>

#include <array>
#include <numeric>
#include <random>
#include <span>

using namespace test;

BOOST_AUTO_TEST_SUITE(repeated_calls)

BOOST_AUTO_TEST_CASE(take_their_own_numbers_and_vectors_however_those_coincide) {
    const queue_list queues = make_queues();
    constexpr std::size_t size = 70;
    const host_matrix matrix = banded_matrix(size);
    host_matrix negated = matrix;
    for (double& value : negated.val)
        value = -value;
    const std::array hosts{matrix, negated};
    const std::array matrices{matrix.on(queues), negated.on(queues)};
    const vex::Reductor<double> sum(queues);

    std::mt19937 random(5);
    std::array<std::vector<double>, 3> expected;
    std::array<vex::vector<double>, 3> actual;
    vex::device_scalar<double> total(queues);
    for (int round = 0; round < 300; ++round) {
        for (std::size_t v = 0; v < actual.size() && round % 4 == 0; ++v) {
            expected[v].assign(size, static_cast<double>(random() % 5));
            actual[v].resize(queues, expected[v]);
        }
        const std::size_t to = random() % 3;
        const std::size_t from = random() % 3;
        const double a = static_cast<double>(random() % 2);
        const double b = static_cast<double>(random() % 2);
        const std::size_t first = random() % 2;
        actual[to] = a * actual[from] + b + vex::element_index(first);
        for (std::size_t i = 0; i < size; ++i)
            expected[to][i] = a * expected[from][i] + b + static_cast<double>(first + i);

        const auto& A = matrices[first];
        vex::tie(actual[from], total) = std::tie(A * actual[to], vex::reduce<vex::SUM>(A * actual[to] + a));
        expected[from] = hosts[first] * expected[to];
        const double plain_total = std::accumulate(expected[from].begin(), expected[from].end(), a * size);
        BOOST_TEST_REQUIRE(total.get() == plain_total);
        BOOST_TEST_REQUIRE(sum(actual[from] + b) == plain_total + (b - a) * size);
        BOOST_TEST_REQUIRE(holds(actual[to], expected[to]));
    }
}

BOOST_AUTO_TEST_CASE(take_their_own_sub_ranges_however_those_overlap) {
    const queue_list queues = make_queues();
    constexpr std::size_t size = 40;
    constexpr std::array<std::size_t, 3> starts{0, 3, 48};
    const vex::Reductor<unsigned> sum(queues);
    std::array expected{random_items<unsigned>(100), random_items<unsigned>(101)};
    std::array actual{vex::vector<unsigned>(queues, expected[0]), vex::vector<unsigned>(queues, expected[1])};

    std::mt19937 random(9);
    const auto pick = [&] {
        const std::size_t which = random() % 2;
        const std::size_t begin = starts[random() % starts.size()];
        return std::pair(vex::subrange(actual[which], begin, begin + size),
                         std::span(expected[which]).subspan(begin, size));
    };
    for (unsigned round = 0; round < 2'000; ++round) {
        auto [to, host_to] = pick();
        const auto [left, host_left] = pick();
        const auto [right, host_right] = pick();
        const auto mixed = tabulate(size, [&](std::size_t i) { return 3 * host_left[i] + host_right[i]; });
        BOOST_TEST_REQUIRE(sum(3U * left + right) == std::accumulate(mixed.begin(), mixed.end(), 0U));
        if (round % 2 == 0) {
            to = 3U * left + right + round;
            std::ranges::transform(mixed, host_to.begin(), [&](unsigned item) { return item + round; });
        } else {
            vex::inclusive_scan(3U * left + right, to);
            std::inclusive_scan(mixed.begin(), mixed.end(), host_to.begin());
        }
        BOOST_TEST_REQUIRE(holds(actual[0], expected[0]));
        BOOST_TEST_REQUIRE(holds(actual[1], expected[1]));
    }
}

BOOST_AUTO_TEST_CASE(of_primitives_take_their_own_data_and_segments) {
    for_each_plan(without_two_pass(tuned_shapes()), [](const queue_list& queues) {
        constexpr std::size_t size = 240;
        const std::array lists{even_offsets(size, 4), even_offsets(size, 120), offset_list{0, 100, 240},
                               offset_list{0, 140, 240}};
        const std::array known{vex::equal_segments(60, 4), vex::equal_segments(2, 120),
                               vex::checked_segments(vex::vector<int>(queues, lists[2])),
                               vex::checked_segments(vex::vector<int>(queues, lists[3]))};
        std::mt19937 random(6);
        for (unsigned round = 0; round < 60; ++round) {
            const std::size_t which = random() % known.size();
            const int init = static_cast<int>(random() % 2);
            const int shift = static_cast<int>(random() % 5);
            const auto host = tabulate(size, [&](std::size_t) { return static_cast<int>(random() % 99); });
            const auto shifted = tabulate(size, [&](std::size_t i) { return host[i] + shift; });
            const vex::vector<int> items(queues, host);
            BOOST_TEST_REQUIRE(vex::min_element(items) ==
                               static_cast<std::size_t>(std::ranges::min_element(host) - host.begin()));
            BOOST_TEST_REQUIRE(vex::max_element(items) ==
                               static_cast<std::size_t>(std::ranges::max_element(host) - host.begin()));

            vex::vector<int> totals(queues, known[which].size());
            vex::segmented_reduce(items + shift, known[which], totals, init);
            BOOST_TEST_REQUIRE(holds(totals, serial::segment_totals(shifted, lists[which], init)));

            vex::vector<int> keys(queues, host);
            vex::segmented_sort(keys, known[which]);
            BOOST_TEST_REQUIRE(holds(keys, serial::sort_segments(host, lists[which])));
            vex::sort(keys);
            const std::vector<int> sorted = stably_sorted(host);
            BOOST_TEST_REQUIRE(holds(keys, sorted));

            std::vector<int> both = host;
            both.insert(both.end(), shifted.begin(), shifted.end());
            vex::vector<int> merged(queues, 2 * size);
            vex::merge(keys, keys + shift, merged);
            BOOST_TEST_REQUIRE(holds(merged, stably_sorted(both)));

            vex::vector<int> positions(queues, host);
            vex::lower_bound(keys, (init == 0 ? items : positions) + shift, positions);
            BOOST_TEST_REQUIRE(holds(positions, tabulate(size, [&](std::size_t i) {
                                         return static_cast<int>(
                                             std::ranges::lower_bound(sorted, shifted[i]) - sorted.begin());
                                     })));
        }
    });
}

// Every scan needs a new epoch on the queue's board, which the long one in between replaces.
BOOST_AUTO_TEST_CASE(of_scans_take_their_own_data_and_epochs) {
    for_each_plan(without_two_pass(small_shapes()), [](const queue_list& queues) {
        constexpr std::size_t size = 2'000;
        std::mt19937 random(7);
        vex::device_scalar<int> count(queues);
        for (std::size_t round = 0; round < 24; ++round) {
            const int init = static_cast<int>(random() % 2);
            const int shift = static_cast<int>(random() % 3);
            const auto host = tabulate(size, [&](std::size_t) { return static_cast<int>(random() % 3); });
            const vex::vector<int> items(queues, host);
            vex::vector<int> results(queues, host);
            std::vector<int> expected(size);

            vex::exclusive_scan(round % 2 == 0 ? items : results, results, init);
            std::exclusive_scan(host.begin(), host.end(), expected.begin(), init);
            BOOST_TEST_REQUIRE(holds(results, expected));

            std::vector<int> run_keys;
            std::vector<int> totals;
            for (std::size_t i = 0; i < size; ++i) {
                if (i == 0 || host[i] != host[i - 1]) {
                    run_keys.push_back(host[i]);
                    totals.push_back(0);
                }
                expected[i] = totals.back() += host[i] + shift;
            }
            vex::inclusive_scan_by_key(items, items + shift, results);
            BOOST_TEST_REQUIRE(holds(results, expected));

            vex::vector<int> keys(queues, size - 1, 0);
            results = 0;
            vex::reduce_by_key_into(items, items + shift, keys, results, count);
            BOOST_TEST_REQUIRE(count.get() == static_cast<int>(totals.size()));
            run_keys.resize(size - 1);
            totals.resize(size);
            BOOST_TEST_REQUIRE(holds(keys, run_keys));
            BOOST_TEST_REQUIRE(holds(results, totals));

            results = shift;
            vex::copy_if_into(items, items == shift, results, count);
            BOOST_TEST_REQUIRE(count.get() == std::ranges::count(host, shift));
            BOOST_TEST_REQUIRE(holds(results, std::vector<int>(size, shift)));

            vex::vector<int> longer(queues, size * (2 + round), 1);
            vex::inclusive_scan(longer, longer);
        }
    });
}

BOOST_AUTO_TEST_CASE(that_return_a_count_take_their_own_data) {
    for_each_plan(without_two_pass(small_shapes()), [](const queue_list& queues) {
        constexpr std::size_t size = 2'000;
        std::mt19937 random(8);
        vex::vector<int> kept;
        vex::vector<int> parted(queues, size);
        vex::vector<unsigned> counts(queues, 6);
        for (int round = 0; round < 24; ++round) {
            const int shift = static_cast<int>(random() % 3);
            const auto host = tabulate(size, [&](std::size_t) { return static_cast<int>(random() % 4); });
            const vex::vector<int> items(queues, host);

            std::vector<int> expected;
            std::ranges::unique_copy(host, std::back_inserter(expected));
            BOOST_TEST_REQUIRE(vex::unique(items, kept) == expected.size());
            BOOST_TEST_REQUIRE(holds(kept, expected));

            expected = host;
            const auto rest = std::ranges::stable_partition(expected, [&](int item) { return item > shift; });
            BOOST_TEST_REQUIRE(vex::stable_partition(items, items > shift, parted) == size - rest.size());
            BOOST_TEST_REQUIRE(holds(parted, expected));

            expected.resize(size - rest.size());
            BOOST_TEST_REQUIRE(vex::copy_if(items, items > shift, kept) == expected.size());
            BOOST_TEST_REQUIRE(holds(kept, expected));

            vex::histogram(items + shift, counts);
            BOOST_TEST_REQUIRE(holds(counts, tabulate(counts.size(), [&](std::size_t bin) {
                                         return static_cast<unsigned>(
                                             std::ranges::count(host, static_cast<int>(bin) - shift));
                                     })));
        }
    });
}

BOOST_AUTO_TEST_CASE(still_wait_for_the_queue_that_wrote_their_memory) {
    constexpr std::size_t size = 300'000;
    const queue_list queues = make_queues();
    vex::vector<int> written(queues, size);
    const vex::command_queue other = duplicate_queue(queues[0]);
    const vex::vector<int> same(other, written(0));
    vex::vector<int> doubled({other}, size);
    for (int round = 0; round < 20; ++round) {
        written = round;
        doubled = 2 * same;
        written = -1;
        BOOST_TEST_REQUIRE(holds(doubled, std::vector<int>(size, 2 * round)));
    }
}

BOOST_AUTO_TEST_CASE(still_report_a_lack_of_room) {
    const queue_list queues = make_queues();
    const vex::vector<int> items(queues, {1, 2, 3, 4});
    vex::vector<int> kept(queues, 2);
    vex::device_scalar<int> count(queues);
    const auto keep_above = [&](int least) {
        vex::copy_if_into(items, items > least, kept, count);
        return count.get();
    };
    for (int round = 0; round < 5; ++round)
        BOOST_TEST(keep_above(2) == 2);
    BOOST_TEST(throws([&] { keep_above(1); }, {"3 results", "2 items"}));
    BOOST_TEST(holds(kept, {2, 3}));
}

BOOST_AUTO_TEST_CASE(are_still_checked) {
    const queue_list queues = make_queues();
    vex::vector<int> x(queues, 8, 0);
    vex::vector<int> y(queues, 8, 1);
    for (int round = 0; round < 5; ++round)
        x += y;
    y.resize(queues, 4);
    BOOST_TEST(throws([&] { x += y; }, {"8", "4"}));
    y.resize({make_cold_queue()}, 8);
    BOOST_TEST(throws([&] { x += y; }, {"contexts"}));
    BOOST_TEST(holds(x, std::vector<int>(8, 5)));
}

BOOST_AUTO_TEST_SUITE_END()
