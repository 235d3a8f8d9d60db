// Under a small shape a sample has no margin, so these cases often meet one that finds too few candidates, or
// too many.
#include "algorithms/order/select_tuning.hpp"
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/sorting.hpp"
#include "support/waits.hpp"

#include <vexil/element_index.hpp>
#include <vexil/operators.hpp>
#include <vexil/recording.hpp>
#include <vexil/sort.hpp>
#include <vexil/views/permutation.hpp>
#include <vexil/views/subrange.hpp>

#include <boost/mpl/list.hpp>

#include <cmath>
#include <functional>
#include <random>

using namespace test;

namespace {

using top_words = std::vector<std::uint32_t>;
using top_vector = vex::vector<std::uint32_t>;

template <class T>
std::vector<T> first_of(std::vector<T> items, std::size_t count) {
    items.resize(count);
    return items;
}

/// Random, all equal, rising, falling, of few values, narrow, and with a period.
std::vector<top_words> keys_of_every_skew(std::size_t size) {
    const top_words random = random_items<std::uint32_t>(size);
    const auto each = [&](const std::function<std::size_t(std::size_t)>& key) {
        return tabulate(size, [&](std::size_t i) { return static_cast<std::uint32_t>(key(i)); });
    };
    return {random,
            top_words(size, ~0U),
            indices_below(size),
            each([&](std::size_t i) { return (size - i) / 3; }),
            each([&](std::size_t i) { return random[i] & 0x8000'0101; }),
            each([&](std::size_t i) { return random[i] % 5000; }),
            each([](std::size_t i) { return i % 64; })};
}

} // namespace

BOOST_AUTO_TEST_SUITE(radix_select)

BOOST_AUTO_TEST_CASE(any_count_of_any_keys_gives_the_front_of_a_stable_sort) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        std::mt19937 random(25);
        for (int round = 0; round < repetitions(12); ++round) {
            const std::size_t size = 1 + random() % (std::size_t{8} << round);
            const std::vector<std::size_t> counts{1, 1 + random() % 192, 192, 193, 1 + random() % size, size};
            for (const top_words& host : keys_of_every_skew(size))
                BOOST_TEST(selects_stably(queues, host, counts));
        }
    });
}

using top_key_types = boost::mpl::list<std::int8_t, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(odd_values_keep_their_order_and_bits, T, top_key_types) {
    // The odd values are a quarter of the keys, so these counts reach the zeros too.
    std::vector<T> host = awkward_items<T>(2'000);
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    BOOST_TEST(selects_stably(queues, host, {10, 190, 1'100}, vex::greater<>(), nans_first()));
    host.resize(190);
    BOOST_TEST(selects_stably(queues, host, {190}, vex::greater<>(), nans_first()));
}

BOOST_AUTO_TEST_CASE(indices_may_be_wide) {
    plan wide = small_shapes().front();
    wide.choices.wide_counts = true;
    for (const top_words& host : keys_of_every_skew(3'000))
        BOOST_TEST(selects_stably(wide.applied_to(make_queues()), host, {7, 500}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(top_k)

BOOST_AUTO_TEST_CASE(the_tuned_shapes_select) {
    const queue_list queues = make_queues();
    for (const std::size_t size : {1'024, 30'011, 200'003})
        for (const top_words& host : keys_of_every_skew(size))
            BOOST_TEST(selects_stably(queues, host, {1, 100, 1'000, 3'072, 3'073, 50'000}));
    BOOST_TEST(selects_stably(queues, awkward_items<float>(1'500'007), {1, 1'000, 300'000}));
    BOOST_TEST(selects_stably(queues, awkward_items<std::int64_t>(1'000'003), {1, 2'560, 2'561}));
}

BOOST_AUTO_TEST_CASE(several_devices_select) {
    for_each_layout({plan()}, [](const queue_list& queues) {
        for (const std::size_t size : {0, 2, 7, 60'001})
            for (const top_words& host : keys_of_every_skew(size))
                BOOST_TEST(selects_stably(queues, host, {0, 1, 100, 5'000, 25'000, 70'000}));
    });
    BOOST_TEST(selects_stably(make_weighted_queues({1, 200}), random_items<std::uint32_t>(60'001), {1'000}));
}

BOOST_AUTO_TEST_CASE(narrow_reals_are_selected_by_their_values) {
    const std::vector<vex::float16> host =
        tabulate(9'000, [](std::size_t i) { return vex::float16(static_cast<float>(i * 37 % 1001) - 500); });
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    BOOST_TEST(selects_stably(queues, host, {30, 300}));
}

BOOST_AUTO_TEST_CASE(any_order_gives_the_front_of_a_stable_sort) {
    for (const queue_list& queues : {make_queues(), make_weighted_queues({2, 0, 1})}) {
        for (const std::size_t size : {0, 7, 270'003}) {
            const top_words random = random_items<std::uint32_t>(size);
            for (const top_words& host : {random, top_words(size, 5), stably_sorted(random, by_remainder{})})
                BOOST_TEST(selects_stably(queues, host, {0, 1, 100, 50'000, 300'000}, by_remainder{},
                                          by_remainder{}));
        }
    }
}

BOOST_AUTO_TEST_CASE(any_order_samples_enough_keys_for_any_device) {
    const queue_list queues = make_queues();
    const top_words host = random_items<std::uint32_t>(140'000 * queues[0].device().multiprocessor_count());
    BOOST_TEST(selects_stably(queues, host, {100}, by_remainder{}, by_remainder{}));
}

BOOST_AUTO_TEST_CASE(the_largest_of_an_expression_come_by_default) {
    const top_words host = random_items<std::uint32_t>(100'000);
    const top_words keys =
        tabulate(host.size(), [&](std::size_t i) { return ~host[i] / 2 + top_words::value_type(i); });
    for (const queue_list& queues : {make_queues(), make_queues(2)}) {
        top_vector top;
        vex::top_k(~top_vector(queues, host) / 2 + vex::cast<std::uint32_t>(vex::element_index()), 10, top);
        BOOST_TEST(holds(top, first_of(stably_sorted(keys, std::greater<>()), 10)));
    }
}

BOOST_AUTO_TEST_CASE(keys_may_be_views) {
    const top_words host = random_items<std::uint32_t>(100'001);
    const top_words tail(host.begin() + 1, host.end());
    top_vector top;
    top_vector indices;
    for (const queue_list& queues : {make_queues(2), make_queues()}) {
        const top_vector keys(queues, host);
        vex::top_k(vex::subrange<const std::uint32_t>(keys, 1, host.size()), 500, top, indices,
                   vex::less<>());
        BOOST_TEST(holds(indices, first_of(stable_order(tail), 500)));
    }

    const top_vector keys(make_queues(), host);
    const auto backwards = tail.size() - vex::element_index(0, tail.size());
    vex::top_k(vex::permutation(backwards)(keys), 500, top, indices, vex::less<>());
    BOOST_TEST(holds(indices, first_of(stable_order(top_words(tail.rbegin(), tail.rend())), 500)));
}

BOOST_AUTO_TEST_CASE(keys_without_a_vector_run_where_the_output_is) {
    vex::vector<std::size_t> top(make_queues(), 1);
    vex::top_k(vex::element_index(0, 100'000) / 2, 3, top);
    BOOST_TEST(holds(top, {49'999, 49'999, 49'998}));
}

BOOST_AUTO_TEST_CASE(an_output_may_be_the_keys_or_a_part_of_them) {
    const top_words host = random_items<std::uint32_t>(20'000);
    const top_words sorted = stably_sorted(host);
    for (const queue_list& queues : {make_queues(), make_queues(2)}) {
        for (const std::size_t count : {100, 20'000}) {
            top_vector keys(queues, host);
            vex::top_k(keys, count, keys, vex::less<>());
            BOOST_TEST(holds(keys, first_of(sorted, count)));
        }

        top_vector keys(queues, host);
        vex::top_k(keys, 100, vex::subrange<std::uint32_t>(keys, 1, 101), vex::less<>());
        top_words expected = host;
        std::copy_n(sorted.begin(), 100, expected.begin() + 1);
        BOOST_TEST(holds(keys, expected));
    }
}

BOOST_AUTO_TEST_CASE(numbers_are_selected_without_a_wait) {
    const queue_list queues = make_queues();
    for (const std::size_t size : {1'000, 300'000}) {
        const top_vector keys(queues, random_items<std::uint32_t>(size));
        top_vector top;
        top_vector indices;
        const auto cost = cost_of(queues, [&] { vex::top_k(keys, 1'000, top, indices, vex::less<>()); });
        BOOST_TEST(cost.waits == 0U);
        BOOST_TEST(cost.transferred_bytes == 0U);
    }
}

BOOST_AUTO_TEST_CASE(each_replay_selects_from_the_keys_that_it_finds) {
    constexpr std::size_t size = 300'000;
    for (const queue_list& queues : {make_queues(), make_queues(2)}) {
        top_vector keys(queues, size);
        top_vector top(queues, 50);
        top_vector few(queues, 50);
        top_vector many(queues, 4'000);
        top_vector spare(queues, 4'000);
        top_vector by_user(queues, 50);
        const vex::recording step = vex::record(queues, [&] {
            vex::top_k(keys, 50, top, few, vex::less<>());
            vex::top_k(keys, 4'000, spare, many, vex::less<>());
            vex::top_k(keys, 50, top, by_user, by_remainder{});
        });
        for (const top_words& host : first_of(keys_of_every_skew(size), 3)) {
            vex::copy(host, keys);
            step.replay(2);
            const top_words order = stable_order(host);
            BOOST_TEST(holds(few, first_of(order, 50)));
            BOOST_TEST(holds(many, first_of(order, 4'000)));
            BOOST_TEST(holds(by_user, first_of(stable_order(host, by_remainder{}), 50)));
        }
    }
}

BOOST_AUTO_TEST_CASE(the_candidates_stay_within_the_documented_room) {
    const queue_list queues = make_queues();
    for (std::size_t size = 1 << 21; size < std::size_t{1} << 36; size += size / 2) {
        for (std::size_t count = 1; count <= std::min<std::size_t>(size / 3, 1 << 30);
             count += count / 2 + 1) {
            const auto plan = vex::detail::plan_select({queues[0], 0, 0, size}, count, 8);
            const std::size_t listed = plan && plan->sample ? plan->sample->capacity : size;
            BOOST_TEST(listed <= 3 * count + 40 * static_cast<std::size_t>(std::sqrt(size)),
                       listed << " for " << count << " of " << size);
        }
    }
}

BOOST_AUTO_TEST_CASE(bad_operands_throw_before_anything_changes) {
    const queue_list queues = make_queues();
    const top_vector keys(queues, indices_below(300));
    top_vector output(queues, top_words(3, 7));
    vex::vector<std::uint8_t> narrow;
    BOOST_TEST(throws([&] { vex::top_k(keys, 3, output, narrow); }, {"top_k", "299", "uchar"}));
    BOOST_TEST(throws([&] { vex::top_k(keys, 3, output, output); }, {"top_k"}));
    BOOST_TEST(throws([&] { vex::top_k(keys, 3, vex::subrange<std::uint32_t>(output, 0, 2)); },
                      {"top_k", "3", "sub-range"}));
    BOOST_TEST(holds(output, top_words(3, 7)));
}

BOOST_AUTO_TEST_SUITE_END()
