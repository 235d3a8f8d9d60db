// Each new combination of types, schedule and context compiles kernels, so most cases share theirs.
#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/selections.hpp"
#include "support/serial.hpp"
#include "support/waits.hpp"

#include <vexil/compaction.hpp>
#include <vexil/vexil.hpp>

#include <cmath>
#include <tuple>

using namespace test;

namespace {

using ints = std::vector<int>;

/// Distinct numbers, which are odd where `flags` is.
ints numbered(const ints& flags) {
    return tabulate(flags.size(), [&](std::size_t i) { return 2 * static_cast<int>(i) + flags[i] % 2; });
}

ints parities(const ints& items) {
    return tabulate(items.size(), [&](std::size_t i) { return items[i] & 1; });
}

/// None odd, all, half at random, and stretches of each that span tiles.
std::vector<ints> mixtures(std::size_t size) {
    return {numbered(ints(size, 0)), numbered(ints(size, 1)), numbered(random_between(0, 1, size)),
            numbered(random_runs(size, 3000))};
}

verdict keeps_the_odd(const queue_list& queues, const ints& host) {
    const vex::vector<int> items(queues, host);
    vex::vector<int> odd;
    const std::size_t kept = vex::copy_if(items, items & 1, odd);
    if (kept != odd.size()) return failure(kept, " items were reported, but ", odd.size(), " written");
    return holds(odd, serial::copy_if(host, parities(host)));
}

verdict puts_the_odd_first(const queue_list& queues, const ints& host) {
    const vex::vector<int> items(queues, host);
    vex::vector<int> ordered;
    const std::size_t kept = vex::stable_partition(items, items & 1, ordered);
    if (kept != serial::copy_if(host, parities(host)).size()) return failure(kept, " items were reported");
    return holds(ordered, serial::stable_partition(host, parities(host)));
}

verdict keeps_run_heads(const queue_list& queues, const ints& host) {
    vex::vector<int> heads;
    const std::size_t runs = vex::unique(vex::vector<int>(queues, host), heads);
    if (runs != heads.size()) return failure(runs, " runs were reported, but ", heads.size(), " written");
    return holds(heads, serial::run_heads(host, host));
}

verdict finds_the_first_least(const queue_list& queues, const ints& host) {
    const std::size_t found = vex::min_element(vex::vector<int>(queues, host));
    const auto wanted = static_cast<std::size_t>(std::ranges::min_element(host) - host.begin());
    return found == wanted ? verdict(true) : failure("found ", found, ", not ", wanted);
}

} // namespace

BOOST_AUTO_TEST_SUITE(compaction)

BOOST_AUTO_TEST_CASE(copy_if_keeps_the_order_at_every_size) {
    const auto check = [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            for (const ints& host : mixtures(size))
                BOOST_TEST(keeps_the_odd(queues, host));
        });
    };
    for_each_layout(small_shapes(), check);
    for_each_plan({{}, tuned_shapes().front()}, check);
}

BOOST_AUTO_TEST_CASE(stable_partition_keeps_both_orders_at_every_size) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            for (const ints& host : mixtures(size))
                BOOST_TEST(puts_the_odd_first(queues, host));
        });
    });
}

BOOST_AUTO_TEST_CASE(unique_keeps_the_first_of_each_run_at_every_size) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            for (const std::size_t mean : mean_run_lengths)
                BOOST_TEST(keeps_run_heads(queues, random_runs(size, mean)));
        });
    });
}

BOOST_AUTO_TEST_CASE(min_element_finds_the_first_at_every_size) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const ints falling = tabulate(size, [](std::size_t i) { return -static_cast<int>(i); });
            BOOST_TEST(finds_the_first_least(queues, falling));
            BOOST_TEST(finds_the_first_least(queues, ints(size, 7)));
            BOOST_TEST(finds_the_first_least(queues, random_between(0, static_cast<int>(size / 4), size)));
        });
    });
}

BOOST_AUTO_TEST_CASE(random_inputs_and_partitions_give_the_serial_result) {
    plan_list plans = small_shapes();
    plans.emplace_back();
    for (const plan& each : plans) {
        for (unsigned seed = 0; seed < 20; ++seed) {
            BOOST_TEST_INFO_SCOPE(each.name << ", seed " << seed);
            const queue_list queues =
                each.applied_to(make_weighted_queues(random_between<double>(1, 9, 1 + seed % 3, seed)));
            const std::size_t size = random_between<std::size_t>(0, 200'000, 1, seed)[0];
            const ints keys = random_runs(size, std::size_t{1} << seed % 17, seed);
            BOOST_TEST(keeps_the_odd(queues, numbered(keys)));
            BOOST_TEST(puts_the_odd_first(queues, numbered(keys)));
            BOOST_TEST(keeps_run_heads(queues, keys));
            BOOST_TEST(finds_the_first_least(queues, random_between(0, 50'000, size, seed)));
        }
    }
}

BOOST_AUTO_TEST_CASE(items_may_be_tuples_of_expressions_and_structs) {
    constexpr std::size_t size = 30'001;
    const std::vector<padded> host = random_items<padded>(size);
    const std::vector<std::uint8_t> host_flags = random_between<std::uint8_t>(0, 2, size);
    const auto positions = tabulate(size, [](std::size_t i) { return static_cast<std::uint32_t>(i); });

    for_each_plan({{}, tuned_shapes().front()}, [&](const queue_list& queues) {
        const vex::vector<padded> structs(queues, host);
        const vex::vector<std::uint8_t> flags(queues, host_flags);
        vex::vector<padded> kept;
        vex::vector<std::uint32_t> indices;
        vex::copy_if(std::tie(structs, vex::element_index()), flags, std::tie(kept, indices));
        BOOST_TEST(holds(kept, serial::copy_if(host, host_flags)));
        BOOST_TEST(holds(indices, serial::copy_if(positions, host_flags)));
    });
}

BOOST_AUTO_TEST_CASE(items_may_be_large_structs) {
    const std::vector<bulky> host = random_items<bulky>(1003);
    const ints flags = random_between(0, 1, host.size());
    for_each_plan({{}, tuned_shapes().front()}, [&](const queue_list& queues) {
        vex::vector<bulky> kept;
        vex::copy_if(vex::vector<bulky>(queues, host), vex::vector<int>(queues, flags), kept);
        BOOST_TEST(holds(kept, serial::copy_if(host, flags)));
    });
}

// The kernel that loads a vector once for both must not serve where they are two.
BOOST_AUTO_TEST_CASE(the_condition_may_read_the_items_or_another_vector) {
    const queue_list queues = make_queues();
    const vex::vector<int> items(queues, {1, 2, 3, 4});
    const vex::vector<int> others(queues, {0, 1, 0, 1});
    vex::vector<int> kept;
    vex::copy_if(items, items & 1, kept);
    BOOST_TEST(holds(kept, {1, 3}));
    vex::copy_if(items, others & 1, kept);
    BOOST_TEST(holds(kept, {2, 4}));

    VEX_FUNCTION(bool, ascend, (int, a)(int, b)(int, c), return a < b && b <= c;);
    const auto reversed = vex::permutation(3 - vex::element_index());
    vex::copy_if(reversed(items) + others, ascend(others, items, reversed(items)), kept);
    BOOST_TEST(holds(kept, {4, 4}));
}

BOOST_AUTO_TEST_CASE(any_condition_but_zero_keeps) {
    const vex::vector<float> conditions(make_queues(), {0.25F, 0.0F, NAN, -0.0F, 0x1p40F});
    vex::vector<char> kept;
    vex::copy_if(vex::element_index(), conditions, kept);
    BOOST_TEST(holds(kept, {0, 2, 4}));
}

BOOST_AUTO_TEST_CASE(the_outputs_may_be_the_inputs) {
    const ints host = numbered(random_runs(30'001, 3));
    const ints odd = serial::copy_if(host, parities(host));
    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        vex::vector<int> items(queues, host);
        vex::copy_if(items, items & 1, items);
        BOOST_TEST(holds(items, odd));

        items.resize(queues, host);
        ints overwritten = host;
        std::ranges::copy(odd, overwritten.begin());
        BOOST_TEST(vex::copy_if_into(items, items & 1, items) == odd.size());
        BOOST_TEST(holds(items, overwritten));

        items.resize(queues, host);
        BOOST_TEST(vex::stable_partition(items, items & 1) == odd.size());
        BOOST_TEST(holds(items, serial::stable_partition(host, parities(host))));

        items.resize(queues, parities(host));
        vex::unique(items, items);
        BOOST_TEST(holds(items, serial::run_heads(parities(host), parities(host))));
    });
}

BOOST_AUTO_TEST_CASE(several_vectors_are_partitioned_in_place_by_one_of_them) {
    const queue_list queues = make_queues();
    vex::vector<int> ids(queues, {1, 2, 3, 4, 5});
    vex::vector<double> weights(queues, {-1, 2, -3, 4, 0});
    BOOST_TEST(vex::stable_partition(std::tie(ids, weights), weights > 0) == 2U);
    BOOST_TEST(holds(ids, {2, 4, 1, 3, 5}));
    BOOST_TEST(holds(weights, {2, 4, -1, -3, 0}));
}

BOOST_AUTO_TEST_CASE(sized_outputs_are_written_only_at_the_front_and_must_suffice) {
    const ints host = numbered(random_runs(10'000, 4));
    const ints odd = serial::copy_if(host, parities(host));
    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<int> items(queues, host);
        for (const std::size_t spare : {0, 100}) {
            ints expected = odd;
            expected.resize(odd.size() + spare, -1);
            vex::vector<int> kept(queues, ints(expected.size(), -1));
            BOOST_TEST(vex::copy_if_into(items, items & 1, kept) == odd.size());
            BOOST_TEST(holds(kept, expected));
        }
        for (const std::size_t room : {std::size_t{0}, odd.size() - 1}) {
            vex::vector<int> few(queues, room);
            BOOST_TEST(throws([&] { vex::copy_if_into(items, items & 1, few); },
                              {"copy_if_into", std::to_string(odd.size()), std::to_string(room)}));
        }
    });
}

BOOST_AUTO_TEST_CASE(outputs_are_resized_and_partitioned_like_any_other_vector) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<int> kept(queues, 7);
        for (const ints& host : mixtures(5000)) {
            const vex::vector<int> items(queues, host);
            const std::size_t count = vex::copy_if(items, items & 1, kept);
            BOOST_TEST(holds(kept, serial::copy_if(host, parities(host))));
            BOOST_TEST(holds(kept.partition(), vex::partition(count, queues)));
        }
    });
}

BOOST_AUTO_TEST_CASE(run_length_encode_counts_each_run) {
    for_each_layout([](const queue_list& queues) {
        for (const std::size_t mean : mean_run_lengths) {
            const ints host = random_runs(100'003, mean);
            vex::vector<int> keys;
            vex::vector<int> counts;
            const std::size_t runs = vex::run_length_encode(vex::vector<int>(queues, host), keys, counts);
            BOOST_TEST(runs == counts.size());
            BOOST_TEST(holds(keys, serial::run_heads(host, host)));
            BOOST_TEST(holds(counts, serial::run_totals(host, ints(host.size(), 1))));
        }
    });
}

BOOST_AUTO_TEST_CASE(runs_may_have_tuple_keys_and_an_equality_of_the_user) {
    VEX_FUNCTION(bool, alike, (int, a)(char, x)(int, b)(char, y), return a / 10 == b / 10 && x == y;);
    const queue_list queues = make_queues();
    const vex::vector<int> numbers(queues, {11, 12, 13, 24, 25, 16});
    const vex::vector<char> letters(queues, {'a', 'a', 'b', 'b', 'b', 'b'});
    vex::vector<int> run_numbers;
    vex::vector<char> run_letters;
    vex::unique(std::tie(numbers, letters), std::tie(run_numbers, run_letters), alike);
    BOOST_TEST(holds(run_numbers, {11, 13, 24, 16}));
    BOOST_TEST(holds(run_letters, {'a', 'b', 'b', 'b'}));

    vex::vector<std::uint64_t> counts;
    vex::run_length_encode(std::tie(numbers, letters), std::tie(run_numbers, run_letters), counts, alike);
    BOOST_TEST(holds(counts, {2, 1, 2, 1}));
}

BOOST_AUTO_TEST_CASE(the_built_in_orders_skip_nans_unless_there_is_nothing_else) {
    const queue_list queues = make_queues();
    std::vector<float> host(50'001, NAN);
    BOOST_TEST(vex::min_element(vex::vector<float>(queues, host)) == 0U);
    BOOST_TEST(vex::max_element(vex::vector<float>(queues, host)) == 0U);

    host[30'001] = 0.0F;
    host[30'002] = -0.0F;
    host[40'003] = host[50'000] = INFINITY;
    const vex::vector<float> keys(queues, host);
    BOOST_TEST(vex::min_element(keys) == 30'001U);
    BOOST_TEST(vex::max_element(keys) == 40'003U);
    BOOST_TEST(vex::min_element(keys, vex::greater<>()) == 40'003U);
    BOOST_TEST(vex::max_element(keys, vex::greater<float>()) == 30'001U);
}

BOOST_AUTO_TEST_CASE(max_element_takes_tuples_and_an_order_of_the_user) {
    VEX_FUNCTION(int, nearer_zero, (int, a)(int, b), return abs(a) < abs(b););
    const queue_list queues = make_queues();
    const vex::vector<int> numbers(queues, {3, 5, -9, 5, 5, 9, 5});
    const vex::vector<double> reals(queues, {9, 1, 0, 2, NAN, NAN, 2});
    BOOST_TEST(vex::max_element(numbers, nearer_zero) == 2U);
    BOOST_TEST(vex::max_element(std::tie(numbers, reals)) == 3U);
}

BOOST_AUTO_TEST_CASE(empty_input_launches_nothing) {
    const queue_list queues = make_queues(2);
    const vex::vector<int> empty(queues, 0);
    vex::vector<int> outputs(queues, 3);
    vex::vector<int> counts(queues, 3);
    BOOST_TEST(vex::copy_if_into(empty, empty, outputs) == 0U);
    BOOST_TEST(outputs.size() == 3U);
    BOOST_TEST(vex::run_length_encode(empty, outputs, counts) == 0U);
    BOOST_TEST(outputs.size() + counts.size() == 0U);
    BOOST_TEST(vex::copy_if(empty, empty, outputs) + vex::stable_partition(empty, empty, outputs) == 0U);
    BOOST_TEST(vex::unique(vex::vector<int>(), outputs) + vex::max_element(vex::vector<int>()) == 0U);
    BOOST_TEST(vex::backend::get_statistics(queues).launches == 0U);
}

BOOST_AUTO_TEST_CASE(misuse_throws_and_leaves_the_outputs_alone) {
    const queue_list queues = make_queues();
    vex::vector<int> eight(queues, 8);
    const vex::vector<int> four(queues, 4);
    vex::vector<int> outputs(queues, {1, 2, 3});
    BOOST_TEST(throws([&] { vex::copy_if(eight, four, outputs); }, {"copy_if", "8", "4"}));
    BOOST_TEST(throws([&] { vex::stable_partition(four, four, outputs); }, {"stable_partition", "3", "4"}));
    BOOST_TEST(throws([&] { vex::stable_partition(outputs, four); }, {"stable_partition", "3", "4"}));
    BOOST_TEST(throws([&] { vex::stable_partition(std::tie(outputs, outputs), outputs); }, {"two outputs"}));
    BOOST_TEST(throws([&] { vex::run_length_encode(four, outputs, outputs); }, {"run_length_encode", "two"}));
    BOOST_TEST(throws([&] { vex::copy_if(eight, eight++, outputs); }, {"copy_if", "++"}));
    BOOST_TEST(throws([&] { vex::min_element(std::tie(eight, four)); }, {"min_element", "8", "4"}));
    BOOST_TEST(holds(outputs, {1, 2, 3}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(find_if)

BOOST_AUTO_TEST_CASE(the_first_of_several_is_found_at_every_size) {
    std::mt19937 engine(5);
    for_each_layout(all_shapes(), [&](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            for (const std::size_t first :
                 {std::size_t{0}, engine() % (size + 1), size - (size > 0 ? 1 : 0), size}) {
                // Neither a fraction nor a NaN is zero, but -0 is.
                const vex::vector<float> items(
                    queues, tabulate(size, [&](std::size_t i) {
                        return i == first ? 0.25F : i > first && i % 5 == 0 ? NAN : -0.0F;
                    }));
                BOOST_TEST(vex::find_if(items) == first);
            }
        });
    });
}

BOOST_AUTO_TEST_CASE(an_index_may_stay_on_the_devices) {
    on_each_layout([](const queue_list& queues) {
        const vex::vector<float> items(queues,
                                       tabulate(1000, [](std::size_t i) { return i == 900 ? 1.0F : 0.0F; }));
        vex::device_scalar<std::size_t> index(queues);
        vex::find_if(items, index);
        BOOST_TEST(index.get() == 900U);
        vex::find_if(vex::vector<float>(queues, 0), index);
        BOOST_TEST(index.get() == 0U);

        vex::device_scalar<int> fresh;
        vex::find_if(vex::vector<float>(queues, 0), fresh);
        BOOST_TEST((fresh.queue_list() == queues));
        BOOST_TEST(fresh.get() == 0);

        vex::device_scalar<std::uint8_t> narrow(queues);
        BOOST_TEST(throws([&] { vex::find_if(items, narrow); }, {"find_if", "1000", "wider type"}));
    });
}

BOOST_AUTO_TEST_CASE(it_stops_early) {
    VEX_FUNCTION(int, visit, (int*, seen)(std::size_t, i), seen[i >> 24 & 1023] = 1; return i == 100000;);
    const queue_list queues = make_queues();
    vex::vector<int> seen(queues, std::vector<int>(1024));
    BOOST_TEST(vex::find_if(visit(vex::raw_pointer(seen), vex::element_index(0, std::size_t{1} << 34))) ==
               100'000U);
    BOOST_TEST(std::ranges::count(download(seen), 1) < 512);
}

BOOST_AUTO_TEST_SUITE_END()
