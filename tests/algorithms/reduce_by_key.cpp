#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <boost/fusion/include/at_c.hpp>
#include <boost/fusion/include/vector.hpp>
#include <boost/fusion/include/vector_tie.hpp>

#include <cmath>
#include <set>
#include <tuple>

using namespace test;

namespace {

template <class T, class Op>
verdict reduces_serially(const queue_list& queues, const std::vector<int>& keys, const std::vector<T>& values,
                         Op op) {
    const vex::vector<int> device_keys(queues, keys);
    const vex::vector<T> device_values(queues, values);
    vex::vector<int> run_keys;
    vex::vector<T> totals;
    const std::size_t runs = vex::reduce_by_key(device_keys, device_values, run_keys, totals, same_key, op);

    if (runs != totals.size()) return failure(runs, " runs were reported, but ", totals.size(), " written");
    verdict keys_agree = holds(run_keys, serial::run_heads(keys, keys));
    return keys_agree ? holds(totals, serial::run_totals(keys, values, op)) : keys_agree;
}

} // namespace

BOOST_AUTO_TEST_SUITE(reduce_by_key)

BOOST_AUTO_TEST_CASE(each_run_is_folded_from_the_left_at_every_size) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<affine> maps = random_maps(size);
            for (const std::size_t mean : mean_run_lengths) {
                BOOST_TEST_INFO("runs of about " << mean);
                BOOST_TEST(reduces_serially(queues, random_runs(size, mean), maps, compose{}));
            }
        });
    });
}

BOOST_AUTO_TEST_CASE(runs_may_end_exactly_where_tiles_and_partitions_do) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        constexpr std::size_t size = 9216;
        for (const std::size_t length : {4, 16, 128, 768, 3072, 4608}) {
            const auto keys = tabulate(size, [&](std::size_t i) { return static_cast<int>(i / length); });
            BOOST_TEST_INFO("runs of " << length);
            BOOST_TEST(reduces_serially(queues, keys, random_maps(size), compose{}));
        }
    });
}

BOOST_AUTO_TEST_CASE(the_operator_sees_only_real_neighbours) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            verdict result = false;
            const std::string complaints = output_of([&] {
                result =
                    reduces_serially(queues, random_runs(size, 500), unit_intervals(size), join_neighbours{});
            });
            BOOST_TEST(result);
            BOOST_TEST(complaints.substr(0, 200) == "");
        });
    });
}

BOOST_AUTO_TEST_CASE(values_may_be_large_structs) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        BOOST_TEST(
            reduces_serially(queues, random_runs(5003, 100), random_items<bulky>(5003), merge_bulky{}));
    });
}

BOOST_AUTO_TEST_CASE(struct_keys_are_compared_by_member_and_not_by_padding) {
    std::vector<padded> host = random_items<padded>(300);
    for (std::size_t i = 0; i < host.size(); ++i) {
        host[i].first = 1;
        host[i].sum = i / 200;
        host[i].last = static_cast<std::uint16_t>(i / 100 % 2);
    }
    vex::vector<padded> run_keys;
    vex::vector<int> counts;
    vex::reduce_by_key(vex::vector<padded>(make_queues(), host), 1, run_keys, counts);
    BOOST_TEST(holds(run_keys, {{1, 0, 0}, {1, 0, 1}, {1, 1, 0}}));
    BOOST_TEST(holds(counts, {100, 100, 100}));
}

BOOST_AUTO_TEST_CASE(float_keys_are_compared_as_numbers) {
    const vex::vector<float> keys(make_queues(), {-0.0F, 0.0F, NAN, NAN, 1.0F});
    vex::vector<float> run_keys;
    vex::vector<int> counts;
    vex::reduce_by_key(keys, 1, run_keys, counts);
    BOOST_TEST(holds(counts, {2, 1, 1, 1}));
    BOOST_TEST(std::signbit(download(run_keys).at(0)));
}

BOOST_AUTO_TEST_CASE(keys_may_be_tuples) {
    constexpr std::size_t size = 10'001;
    const auto host_years =
        tabulate(size, [](std::size_t i) { return static_cast<std::int64_t>(i / 1000) << 40; });
    const auto host_days = tabulate(size, [](std::size_t i) { return static_cast<char>(i / 77 % 2); });
    const auto dates = tabulate(size, [&](std::size_t i) { return std::pair(host_years[i], host_days[i]); });
    const std::vector<std::uint16_t> host = random_items<std::uint16_t>(size);

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<std::int64_t> years(queues, host_years);
        const vex::vector<char> days(queues, host_days);
        const vex::vector<std::uint16_t> values(queues, host);

        const auto check = [&](auto tie) {
            vex::vector<std::int64_t> run_years;
            vex::vector<char> run_days;
            vex::vector<std::uint16_t> totals;
            vex::reduce_by_key(tie(years, days), values, tie(run_years, run_days), totals);
            BOOST_TEST(holds(run_years, serial::run_heads(dates, host_years)));
            BOOST_TEST(holds(run_days, serial::run_heads(dates, host_days)));
            BOOST_TEST(holds(totals, serial::run_totals(dates, host)));
        };
        check([](auto&... columns) { return std::tie(columns...); });
        check([](auto&... columns) { return boost::fusion::vector_tie(columns...); });
    });
}

BOOST_AUTO_TEST_CASE(under_a_user_equality_each_run_keeps_its_first_key) {
    VEX_FUNCTION(bool, same_thousand, (int, a)(int, b), return a / 1000 == b / 1000;);
    const std::vector<int> thousands = random_runs(20'001, 900);
    const std::vector<int> units = random_between(0, 999, thousands.size());
    const auto host = tabulate(units.size(), [&](std::size_t i) { return 1000 * thousands[i] + units[i]; });

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<int> keys(queues, host);
        vex::vector<int> run_keys;
        vex::vector<int> highest;
        vex::reduce_by_key(keys, keys, run_keys, highest, same_thousand, vex::maximum<int>());
        BOOST_TEST(holds(run_keys, serial::run_heads(thousands, host)));
        BOOST_TEST(holds(highest, serial::run_totals(thousands, host, vex::maximum<int>())));
    });
}

BOOST_AUTO_TEST_CASE(expressions_are_fused_without_temporaries) {
    constexpr std::size_t size = 1'000'000;
    const auto host_ids = tabulate(size, [](std::size_t i) { return static_cast<int>(i / 1000); });
    const std::vector<int> host_prices = random_between(1, 40'000, size, 1);
    const std::vector<int> host_counts = random_between(1, 40'000, size, 2);
    const auto groups = tabulate(size, [&](std::size_t i) { return host_ids[i] / 10; });
    const auto costs =
        tabulate(size, [&](std::size_t i) { return std::int64_t{host_prices[i]} * host_counts[i]; });

    for_each_layout(tuned_shapes(), [&](const queue_list& queues) {
        const vex::vector<int> id(queues, host_ids);
        const vex::vector<int> price(queues, host_prices);
        const vex::vector<int> count(queues, host_counts);
        vex::vector<int> keys(queues, 100);
        vex::vector<std::int64_t> sums(queues, 100);

        const std::size_t allocated = vex::backend::get_statistics(queues).allocated_bytes;
        BOOST_TEST(vex::reduce_by_key_into(id / 10, price * count, keys, sums) == 100U);
        BOOST_TEST(vex::backend::get_statistics(queues).allocated_bytes - allocated < size);
        BOOST_TEST(holds(keys, serial::run_heads(groups, groups)));
        BOOST_TEST(holds(sums, serial::run_totals(groups, costs)));
    });
}

BOOST_AUTO_TEST_CASE(the_outputs_may_be_the_inputs) {
    const std::vector<int> host_keys = random_runs(30'001, 3);
    const std::vector<int> host_values = random_between(-9, 9, host_keys.size());

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        vex::vector<int> keys(queues, host_keys);
        vex::vector<int> values(queues, host_values);
        vex::reduce_by_key(keys, values, keys, values);
        BOOST_TEST(holds(keys, serial::run_heads(host_keys, host_keys)));
        BOOST_TEST(holds(values, serial::run_totals(host_keys, host_values)));

        keys.resize(queues, host_keys);
        values.resize(queues, host_values);
        const std::size_t runs = vex::reduce_by_key_into(keys, values, keys, values);
        std::vector<int> totals = download(values);
        totals.resize(runs);
        BOOST_TEST(holds(totals, serial::run_totals(host_keys, host_values)));
    });
}

BOOST_AUTO_TEST_CASE(outputs_are_resized_and_partitioned_like_any_other_vector) {
    for_each_layout([](const queue_list& queues) {
        vex::vector<int> run_keys(queues, 7);
        vex::vector<int> totals(queues, 5000);
        for (const std::size_t mean : {2, 100, 1}) {
            const std::vector<int> host = random_runs(1000, mean);
            const vex::vector<int> keys(queues, host);
            const std::size_t runs = vex::reduce_by_key(keys, keys, run_keys, totals);
            BOOST_TEST(holds(totals, serial::run_totals(host, host)));
            BOOST_TEST(holds(run_keys.partition(), vex::partition(runs, queues)));
            BOOST_TEST(holds(totals.partition(), vex::partition(runs, queues)));
        }
    });
}

BOOST_AUTO_TEST_CASE(sized_outputs_are_written_only_at_the_front) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const std::vector<int> host = random_runs(10'000, 4);
        const vex::vector<int> keys(queues, host);
        std::vector<int> expected = serial::run_totals(host, host);
        const std::size_t runs = expected.size();
        expected.resize(runs + 100, -1);

        vex::vector<int> run_keys(queues, runs);
        vex::vector<int> totals(queues, std::vector<int>(expected.size(), -1));
        BOOST_TEST(vex::reduce_by_key_into(keys, keys, run_keys, totals) == runs);
        BOOST_TEST(holds(run_keys, serial::run_heads(host, host)));
        BOOST_TEST(holds(totals, expected));
    });
}

BOOST_AUTO_TEST_CASE(sized_outputs_that_are_too_small_throw) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const vex::vector<int> keys(queues, random_runs(5000, 1));
        vex::vector<int> enough(queues, 5000);
        for (const std::size_t room : {0, 17, 4999}) {
            vex::vector<int> few(queues, room);
            const std::string size = std::to_string(room);
            BOOST_TEST(throws([&] { vex::reduce_by_key_into(keys, keys, few, enough); }, {"5000", size}));
            BOOST_TEST(throws([&] { vex::reduce_by_key_into(keys, keys, enough, few); }, {"5000", size}));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_float_total_has_one_bit_pattern) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        const vex::vector<int> keys(queues, std::vector<int>(250'000, 1));
        const vex::vector<float> tenths(queues, std::vector<float>(250'000, 0.1F));
        vex::vector<int> run_keys;
        vex::vector<float> totals;

        std::set<float> seen;
        for (int run = 0; run < repetitions(200); ++run) {
            vex::reduce_by_key(keys, tenths, run_keys, totals);
            seen.insert(totals.at(0));
        }
        BOOST_TEST(seen.size() == 1U);
        BOOST_TEST(std::abs(*seen.begin() / 25'000 - 1) < 1e-4);
    });
}

BOOST_AUTO_TEST_CASE(empty_input_launches_nothing_and_empties_the_outputs) {
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        const vex::vector<int> empty(queues, 0);
        vex::vector<int> run_keys(queues, 3);
        vex::vector<int> totals(queues, 3);
        BOOST_TEST(vex::reduce_by_key_into(empty, empty, run_keys, totals) == 0U);
        BOOST_TEST(vex::reduce_by_key(empty, empty, run_keys, totals) == 0U);
        BOOST_TEST(run_keys.size() + totals.size() == 0U);
        BOOST_TEST(vex::backend::get_statistics(queues).launches == 0U);
    });
}

BOOST_AUTO_TEST_CASE(unequal_sizes_throw_and_leave_the_outputs_alone) {
    const queue_list queues = make_queues();
    const vex::vector<int> eight(queues, 8);
    const vex::vector<int> four(queues, 4);
    vex::vector<int> run_keys(queues, {1, 2, 3});
    vex::vector<int> totals(queues, {4, 5, 6});
    BOOST_TEST(
        throws([&] { vex::reduce_by_key(eight, four, run_keys, totals); }, {"reduce_by_key", "8", "4"}));
    BOOST_TEST(holds(run_keys, {1, 2, 3}));
    BOOST_TEST(holds(totals, {4, 5, 6}));
}

BOOST_AUTO_TEST_CASE(random_runs_and_partitions_give_the_serial_result) {
    for (const plan& each : small_shapes()) {
        for (unsigned seed = 0; seed < 25; ++seed) {
            BOOST_TEST_INFO_SCOPE(each.name << ", seed " << seed);
            const queue_list queues =
                each.applied_to(make_weighted_queues(random_between<double>(1, 9, 3, seed)));
            const std::size_t size = random_between<std::size_t>(0, 20'000, 1, seed)[0];
            const std::vector<int> keys = random_runs(size, std::size_t{1} << seed % 15, seed);
            BOOST_TEST(reduces_serially(queues, keys, random_maps(size, seed), compose{}));
        }
    }
}

using summed_types = std::tuple<std::uint8_t, std::int16_t, float, double>;

// CPUs add these in vector registers. Each partition has several chunks.
BOOST_AUTO_TEST_CASE_TEMPLATE(numbers_of_every_width_are_summed_by_key_and_without, T, summed_types) {
    const queue_list queues = make_queues(2);
    const std::vector<int> host_keys = random_runs(400'003, 6);
    const std::vector<T> host = random_between<T>(0, 9, host_keys.size());
    const vex::vector<int> keys(queues, host_keys);
    const vex::vector<T> values(queues, host);

    vex::vector<int> run_keys;
    vex::vector<T> results;
    vex::inclusive_scan(values, results);
    BOOST_TEST(holds(results, serial::inclusive_scan(host)));
    vex::exclusive_scan_by_key(keys, values, results, 3);
    BOOST_TEST(holds(results, serial::exclusive_scan_by_key(host_keys, host, T{3})));
    vex::reduce_by_key(keys, values, run_keys, results);
    BOOST_TEST(holds(run_keys, serial::run_heads(host_keys, host_keys)));
    BOOST_TEST(holds(results, serial::run_totals(host_keys, host)));
}

BOOST_AUTO_TEST_CASE(the_standard_equality_goes_with_any_operator) {
    const queue_list queues = make_queues();
    const vex::vector<int> keys(queues, {1, 1, 2});
    vex::vector<int> run_keys;
    vex::vector<int> least;
    vex::reduce_by_key(keys, vex::vector<int>(queues, {5, 4, 6}), run_keys, least, vex::equal_to<int>(),
                       vex::minimum<int>());
    BOOST_TEST(holds(least, {4, 6}));
}

BOOST_AUTO_TEST_SUITE_END()
