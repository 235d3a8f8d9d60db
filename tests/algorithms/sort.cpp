#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/sorting.hpp"
#include "support/waits.hpp"

#include <vexil/backend/build_options.hpp>
#include <vexil/backend/statistics.hpp>
#include <vexil/element_index.hpp>
#include <vexil/operators.hpp>
#include <vexil/sort.hpp>

#include <boost/fusion/include/at_c.hpp>
#include <boost/fusion/include/vector.hpp>
#include <boost/fusion/include/vector_tie.hpp>
#include <boost/mpl/list.hpp>

#include <limits>
#include <random>
#include <tuple>

using namespace test;

namespace {

using words = std::vector<std::uint32_t>;

words masked(words keys, std::uint32_t mask) {
    for (std::uint32_t& key : keys)
        key &= mask;
    return keys;
}

/// Each schedule on one device, and the device's own on several.
void for_each_setting(const test_body& body) {
    for_each_plan(small_shapes(), body);
    for_each_layout(body);
}

} // namespace

BOOST_AUTO_TEST_SUITE(sort)

BOOST_AUTO_TEST_CASE(a_radix_sort_is_stable_at_every_size) {
    for_each_setting([](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            BOOST_TEST(sorts_stably(queues, masked(random_items<std::uint32_t>(size), 0x83'01'81'0f)));
        });
    });
}

BOOST_AUTO_TEST_CASE(a_merge_sort_is_stable_at_every_size) {
    for_each_setting([](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            BOOST_TEST(
                sorts_stably(queues, random_items<std::uint32_t>(size), by_remainder{}, by_remainder{}));
        });
    });
}

BOOST_AUTO_TEST_CASE(keys_sort_without_values) {
    const words host = random_items<std::uint32_t>(300'007);
    for_each_plan(tuned_shapes(), [&](const queue_list& queues) {
        vex::vector<std::uint32_t> keys(queues, host);
        vex::sort(keys, by_remainder{});
        BOOST_TEST(holds(keys, stably_sorted(host, by_remainder{})));
        vex::sort(keys);
        BOOST_TEST(holds(keys, stably_sorted(host)));
    });
}

BOOST_AUTO_TEST_CASE(the_shapes_for_millions_of_keys_sort) {
    constexpr std::size_t size = 2'500'001;
    const queue_list queues = make_queues();
    BOOST_TEST(sorts_stably(queues, awkward_items<float>(size)));
    BOOST_TEST(sorts_stably(queues, random_items<std::int64_t>(size)));
    BOOST_TEST(sorts_stably(queues, random_items<std::uint32_t>(size), by_remainder{}, by_remainder{}));
}

using key_types = boost::mpl::list<std::int8_t, std::uint16_t, std::int64_t, float, double>;

BOOST_AUTO_TEST_CASE_TEMPLATE(every_kind_of_number_sorts_both_ways, T, key_types) {
    for (const std::size_t size :
         {1'001U, 40'001U, 150'001U}) { // in a tile, by counting on a GPU, and by digits
        const std::vector<T> host = awkward_items<T>(size);
        BOOST_TEST(sorts_stably(make_queues(), host));
        BOOST_TEST(sorts_stably(make_queues(), host, vex::greater<T>(), nans_first{}));
    }
}

BOOST_AUTO_TEST_CASE(nans_and_zeros_keep_their_order_in_tiles_and_across_devices) {
    const std::vector<float> host = awkward_items<float>(5'001);
    const queue_list tiles = small_shapes().front().applied_to(make_queues());
    BOOST_TEST(sorts_stably(tiles, host));
    BOOST_TEST(sorts_stably(tiles, host, vex::greater<>(), nans_first{}));
    BOOST_TEST(sorts_stably(make_queues(2), host, vex::greater<>(), nans_first{}));
}

BOOST_AUTO_TEST_CASE(digits_in_which_all_keys_agree_cost_no_pass) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        const auto launches = [&](std::uint64_t mask) {
            std::vector<std::uint64_t> host = random_items<std::uint64_t>(20'001);
            for (std::uint64_t& key : host)
                key = (key & mask) ^ 0x0123'4567'89ab'cdefU;
            vex::vector<std::uint64_t> keys(queues, host);
            const std::size_t before = vex::backend::get_statistics(queues[0]).launches;
            vex::sort(keys);
            BOOST_TEST(holds(keys, stably_sorted(host)));
            return vex::backend::get_statistics(queues[0]).launches - before;
        };
        const std::size_t none = launches(0);
        const std::size_t one = launches(0xff00);
        BOOST_TEST(none < one);
        BOOST_TEST(launches(0x0100'0000'ff00) <= 2 * one - none + 1); // a CPU also takes a sample
        BOOST_TEST(launches(0xff'ffff) <= 3 * one - 2 * none + 1);
    });
}

// A sort leaves passes out on the strength of a sample, which may miss what matters.
BOOST_AUTO_TEST_CASE(keys_that_a_sample_misjudges_are_sorted_too) {
    constexpr std::size_t size = 70'001;
    const std::vector<std::uint64_t> random = random_items<std::uint64_t>(size);
    const auto few = [&](std::size_t i) { return random[random[i] % 11]; };
    const auto is_rare = [](std::size_t i) { return i % 1000 == 501; };
    const std::vector<std::vector<std::uint64_t>> inputs{
        random, tabulate(size, few),
        tabulate(size, [&](std::size_t i) { return is_rare(i) ? random[i] : few(i); }),
        tabulate(size,
                 [&](std::size_t i) { return is_rare(i) ? 0x8000'0000'0000'0000 + size - i : random[i]; }),
        tabulate(size,
                 [&](std::size_t i) { return (is_rare(i) ? 0x4000'0000'0000 + size - i : random[i]) << 8; })};

    plan_list plans = small_shapes();
    plans.emplace_back();
    for_each_plan(plans, [&](const queue_list& queues) {
        for (const std::vector<std::uint64_t>& host : inputs) {
            BOOST_TEST(sorts_stably(queues, host));
            vex::vector<std::uint64_t> keys(queues, host);
            vex::vector<std::uint32_t> order;
            vex::argsort(keys, order);
            BOOST_TEST(holds(order, stable_order(host, std::less<>())));
            vex::sort(keys, vex::greater<>());
            BOOST_TEST(holds(keys, permuted(host, stable_order(host, std::greater<>()))));
        }
        const std::vector<double> signs{-2.5, -0.0, 0.0, 7};
        const std::vector<double> zeros = tabulate(size, [&](std::size_t i) { return signs[random[i] % 4]; });
        vex::vector<double> keys(queues, zeros);
        vex::sort(keys);
        const auto bits = [](double key) { return std::bit_cast<std::uint64_t>(key); };
        BOOST_TEST(std::ranges::equal(download(keys), stably_sorted(zeros), {}, bits, bits));
    });
}

// The lengths lie around a half and a whole of the small shapes' tile, and the ties fall on and off its
// seams.
BOOST_AUTO_TEST_CASE(ties_in_the_leading_digits_are_settled_at_any_length) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        for (const std::size_t length : {2U, 60U, 95U, 96U, 97U, 191U, 193U, 400U}) {
            for (unsigned seed = 1; seed <= 3; ++seed) {
                BOOST_TEST_INFO_SCOPE(length << " ties, seed " << seed);
                BOOST_TEST(
                    sorts_stably(queues, with_ties(random_items<std::uint64_t>(40'001, seed), length)));
            }
        }
    });
}

BOOST_AUTO_TEST_CASE(one_pair_out_of_order_is_noticed_anywhere) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        for (const std::size_t later : {1, 16, 768, 4095, 4096, 9999}) {
            words host = indices_below(10'000);
            std::swap(host[later - 1], host[later]);
            BOOST_TEST(sorts_stably(queues, host), "swapped at " << later);
        }
    });
}

BOOST_AUTO_TEST_CASE(a_tile_shrinks_to_fit_shared_memory) {
    const queue_list queues = tuned_shapes().at(1).applied_to({make_queue_with_shared_memory(16 << 10)});
    BOOST_TEST(sorts_stably(queues, random_items<std::uint64_t>(5'003)));
}

BOOST_AUTO_TEST_CASE(counts_may_be_wide) {
    for (plan each : small_shapes()) {
        BOOST_TEST_INFO_SCOPE(each.name);
        each.choices.wide_counts = true;
        BOOST_TEST(sorts_stably(each.applied_to(make_queues()), random_items<std::uint32_t>(30'001)));
    }
}

BOOST_AUTO_TEST_CASE(tuples_sort_column_by_column) {
    constexpr std::size_t size = 30'011;
    const std::vector<std::int8_t> major = random_items<std::int8_t>(size);
    const words minor = masked(random_items<std::uint32_t>(size, 2), 0x101);
    const std::vector<padded> luggage = random_items<padded>(size, 3);
    const words order = stable_order(
        tabulate(size, [&](std::size_t i) { return std::tuple(major[i], minor[i]); }), std::less<>());

    VEX_FUNCTION(bool, by_both, (std::int8_t, a1)(std::uint32_t, a2)(std::int8_t, b1)(std::uint32_t, b2),
                 return a1 < b1 || (a1 == b1 && a2 < b2););
    const auto check = [&](const queue_list& queues, auto less) {
        vex::vector<std::int8_t> first(queues, major);
        vex::vector<std::uint32_t> second(queues, minor);
        vex::vector<std::uint32_t> indices(queues, indices_below(size));
        vex::vector<padded> values(queues, luggage);
        vex::sort_by_key(std::tie(first, second), boost::fusion::vector_tie(indices, values), less);
        BOOST_TEST(holds(first, permuted(major, order)));
        BOOST_TEST(holds(second, permuted(minor, order)));
        BOOST_TEST(holds(indices, order));
        BOOST_TEST(holds(values, permuted(luggage, order)));
    };
    for (const queue_list& queues : {small_shapes().front().applied_to(make_queues()), make_queues(2)}) {
        check(queues, vex::less<>());
        check(queues, by_both);
    }
}

BOOST_AUTO_TEST_CASE(large_structs_sort_member_by_member_in_little_shared_memory) {
    std::vector<bulky> host = random_items<bulky>(1'003);
    for (bulky& item : host)
        item.first %= 5;
    const words order = stable_order(host, [](const bulky& a, const bulky& b) {
        return std::tie(a.first, a.sums) < std::tie(b.first, b.sums);
    });

    for (const std::size_t shared_bytes : {16 << 10, 2 << 10}) {
        const queue_list queues =
            tuned_shapes().at(1).applied_to({make_queue_with_shared_memory(shared_bytes)});
        vex::vector<bulky> keys(queues, host);
        vex::sort(keys);
        BOOST_TEST(holds(keys, permuted(host, order)));
    }
    BOOST_TEST(sorts_stably(tuned_shapes().at(1).applied_to({make_queue_with_shared_memory(1 << 10)}),
                            random_items<std::uint32_t>(3'003)));
}

BOOST_AUTO_TEST_CASE(a_comparator_that_is_no_order_loses_nothing) {
    const auto check = [](const queue_list& queues) {
        for (const std::size_t size : {50, 3'000, 70'001})
            BOOST_TEST(loses_nothing(queues, random_items<std::uint32_t>(size), by_coin{}));
    };
    for_each_plan(small_shapes(), check);
    for_each_layout(check);

    VEX_FUNCTION(bool, plainly_less, (float, a)(float, b), return a < b;);
    BOOST_TEST(loses_nothing(make_queues(), awkward_items<float>(70'001), plainly_less));

    const words host = masked(random_items<std::uint32_t>(70'001), 0xff);
    vex::vector<std::uint32_t> keys(make_queues(), host);
    vex::sort(keys, vex::less_equal<std::uint32_t>());
    BOOST_TEST(holds(keys, stably_sorted(host)));
}

BOOST_AUTO_TEST_CASE(few_tiles_merge_in_a_launch_a_round_whatever_the_comparator) {
    for_each_plan(small_shapes(), [](const queue_list& queues) {
        const auto shape = *vex::detail::overrides_of(queues[0]).forced_shape;
        const std::size_t tile = shape.threads == 1 ? shape.items() : std::size_t{shape.threads} * shape.rows;
        for (unsigned tiles = 1; tiles <= 16; ++tiles) {
            BOOST_TEST_INFO_SCOPE(tiles << " tiles");
            const words host = random_items<std::uint32_t>(tiles * tile - tiles % 3, tiles);
            const auto sort = [&] { BOOST_TEST(sorts_stably(queues, host, by_remainder{}, by_remainder{})); };
            BOOST_TEST(cost_of(queues, sort).launches == 1U + std::bit_width(tiles - 1));
            BOOST_TEST(loses_nothing(queues, host, by_coin{}));
        }
    });
}

// The conversion keeps the keys from the radix sort.
BOOST_AUTO_TEST_CASE(few_tiles_under_a_built_in_order_merge_in_one_launch,
                     *boost::unit_test::precondition(has_tiles)) {
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    for (const std::size_t size : {193U, 384U, 1'537U, 9'000U}) {
        const std::vector<float> host = awkward_items<float>(size);
        const auto sort = [&] {
            BOOST_TEST(sorts_stably(queues, host, vex::greater<double>(), nans_first{}));
        };
        BOOST_TEST(cost_of(queues, sort).launches == 2U);
    }
}

BOOST_AUTO_TEST_CASE(options_that_ignore_nans_lose_none) {
    const queue_list queues{make_cold_queue()};
    const auto language = queues[0].device().traits().language;
    const vex::scoped_compile_options careless(
        queues, language == vex::detail::dialect::opencl ? "-cl-finite-math-only"
                : language == vex::detail::dialect::cuda ? "--use_fast_math"
                                                         : "-ffinite-math-only");
    BOOST_TEST(loses_nothing(small_shapes().front().applied_to(queues), awkward_items<float>(3'000),
                             vex::less<double>()));
}

BOOST_AUTO_TEST_CASE(keys_of_any_distribution_sort_on_any_layout) {
    std::mt19937 random(7);
    for (unsigned trial = 0; trial < 60; ++trial) {
        BOOST_TEST_INFO_SCOPE("trial " << trial);
        const auto below = [&](unsigned end) { return static_cast<double>(random() % end); };
        const queue_list queues = make_weighted_queues({1 + below(9), below(3), below(3)});
        words host = random_items<std::uint32_t>(random() % (2U << random() % 17), trial);
        switch (trial % 5) {
        case 0: host = masked(host, 0); break;
        case 1: host = masked(host, random() & random() & random()); break;
        case 2: std::ranges::sort(host); break;
        case 3: std::ranges::sort(host, std::greater<>()); break;
        default:
            std::ranges::transform(host, host.begin(), [](std::uint32_t key) { return key >> key % 32; });
        }
        BOOST_TEST(sorts_stably(queues, host));
        BOOST_TEST(sorts_stably(queues, host, by_remainder{}, by_remainder{}));
    }
}

BOOST_AUTO_TEST_CASE(expressions_sort_into_outputs_which_may_be_their_own_operands) {
    const words host = random_items<std::uint32_t>(10'001);
    const words order = stable_order(host, by_remainder{});
    const queue_list queues = make_queues(2);
    vex::vector<std::uint32_t> items(queues, host);
    vex::vector<std::uint32_t> keys;

    vex::argsort(items % 1000U, keys);
    BOOST_TEST(holds(keys, order));
    vex::sort(~items, keys, vex::less<std::uint32_t>());
    BOOST_TEST(holds(keys, stably_sorted(tabulate(host.size(), [&](std::size_t i) { return ~host[i]; }))));
    vex::sort_by_key(items % 1000U, items, keys, items);
    BOOST_TEST(holds(items, permuted(host, order)));
    vex::sort_by_key(items, items);
    BOOST_TEST(holds(items, stably_sorted(host)));
}

// Counted from the start of a partition, these keys would seem to be in order.
BOOST_AUTO_TEST_CASE(keys_made_from_positions_count_from_the_start_of_the_vector) {
    constexpr std::size_t size = 20'000;
    constexpr std::uint64_t period = 15'000;
    vex::vector<std::uint64_t> sorted(make_queues(2), size);

    vex::sort(vex::element_index(0, size) % period, sorted, vex::less<std::uint64_t>());
    BOOST_TEST(holds(sorted, stably_sorted(tabulate(size, [](std::uint64_t i) { return i % period; }))));
}

BOOST_AUTO_TEST_CASE(a_sort_into_outputs_ends_there_after_any_number_of_passes) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        for (const std::uint32_t mask : {0U, 0xff00U, 0xffffU, 0xff00ffffU, ~0U}) {
            BOOST_TEST_INFO_SCOPE("keys under the mask " << mask);
            words host = random_items<std::uint32_t>((1 << 21) + 1);
            std::ranges::for_each(host, [&](std::uint32_t& key) { key &= mask; });
            const vex::vector<std::uint32_t> input(queues, host);
            vex::vector<std::uint32_t> sorted;
            vex::sort(input, sorted);
            BOOST_TEST(holds(input, host));
            BOOST_TEST(holds(sorted, stably_sorted(host)));
        }
    });
}

BOOST_AUTO_TEST_CASE(values_may_live_on_another_queue) {
    const words host = random_items<std::uint32_t>(1'000'000);
    const words order = stable_order(host);
    const queue_list queues = make_queues();
    vex::vector<std::uint32_t> keys(queues, host);
    vex::vector<std::uint32_t> indices({duplicate_queue(queues[0])}, indices_below(host.size()));
    vex::sort_by_key(keys, indices);
    BOOST_TEST(holds(indices, order));
}

BOOST_AUTO_TEST_CASE(is_sorted_finds_any_pair_out_of_order) {
    for_each_layout([](const queue_list& queues) {
        const std::vector<float> host = stably_sorted(awkward_items<float>(96));
        vex::vector<float> keys(queues, host);
        BOOST_TEST(vex::is_sorted(keys));
        for (std::size_t i = 0; i + 1 < host.size(); ++i) {
            std::vector<float> swapped = host;
            std::swap(swapped[i], swapped[i + 1]);
            vex::copy(swapped, keys);
            BOOST_TEST(vex::is_sorted(keys) == !nans_last()(host[i], host[i + 1]), "swapped at " << i);
        }
    });
    BOOST_TEST(vex::is_sorted(vex::vector<float>()));
}

BOOST_AUTO_TEST_CASE(bad_operands_throw_before_anything_changes) {
    const words host = random_items<std::uint32_t>(1000);
    const queue_list queues = make_queues();
    vex::vector<std::uint32_t> keys(queues, host);
    vex::vector<std::uint32_t> fewer(queues, 999);
    vex::vector<std::uint8_t> narrow;

    BOOST_TEST(throws([&] { vex::sort_by_key(keys, fewer); }, {"sort_by_key", "1000", "999"}));
    BOOST_TEST(throws([&] { vex::sort(std::tie(keys, fewer)); }, {"sort", "1000", "999"}));
    BOOST_TEST(throws([&] { vex::sort(fewer, keys); }, {"sort", "1000", "999"}));
    BOOST_TEST(throws([&] { vex::sort_by_key(keys, keys + 1U, keys, keys); }, {"two outputs"}));
    BOOST_TEST(throws([&] { vex::argsort(keys, narrow); }, {"argsort", "999", "uchar"}));
    BOOST_TEST(holds(keys, host));
}

BOOST_AUTO_TEST_SUITE_END()
