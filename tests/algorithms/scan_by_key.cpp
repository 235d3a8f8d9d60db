#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <boost/fusion/include/at_c.hpp>
#include <boost/fusion/include/vector.hpp>
#include <boost/fusion/include/vector_tie.hpp>

#include <tuple>

using namespace test;

namespace {

template <class T, class Op>
verdict scans_serially(const queue_list& queues, const std::vector<int>& keys, const std::vector<T>& values,
                       Op op) {
    const vex::vector<int> device_keys(queues, keys);
    const vex::vector<T> device_values(queues, values);
    vex::vector<T> output(queues, values.size());
    vex::inclusive_scan_by_key(device_keys, device_values, output, same_key, op);
    return holds(output, serial::inclusive_scan_by_key(keys, values, op));
}

} // namespace

BOOST_AUTO_TEST_SUITE(scan_by_key)

BOOST_AUTO_TEST_CASE(inclusive_scan_restarts_with_each_run_at_every_size) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<affine> maps = random_maps(size);
            for (const std::size_t mean : mean_run_lengths) {
                BOOST_TEST_INFO("runs of about " << mean);
                BOOST_TEST(scans_serially(queues, random_runs(size, mean), maps, compose{}));
            }
        });
    });
}

BOOST_AUTO_TEST_CASE(exclusive_scan_starts_each_run_from_init_at_every_size) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<affine> maps = random_maps(size);
            const vex::vector<affine> values(queues, maps);
            for (const std::size_t mean : mean_run_lengths) {
                const std::vector<int> keys = random_runs(size, mean);
                vex::vector<affine> output(queues, size);
                vex::exclusive_scan_by_key(vex::vector<int>(queues, keys), values, output, same_key,
                                           compose{}, first_map);
                BOOST_TEST_INFO("runs of about " << mean);
                BOOST_TEST(holds(output, serial::exclusive_scan_by_key(keys, maps, first_map, compose{})));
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
            BOOST_TEST(scans_serially(queues, keys, random_maps(size), compose{}));
        }
    });
}

BOOST_AUTO_TEST_CASE(init_comes_before_each_run) {
    for_each_layout([](const queue_list& queues) {
        const vex::vector<int> keys(queues, {7, 7, 8, 7, 7});
        const vex::vector<int> values(queues, {1, 2, 3, 4, 5});
        vex::vector<int> output;

        vex::inclusive_scan_by_key(keys, values, output, 100);
        BOOST_TEST(holds(output, {101, 103, 103, 104, 109}));
        vex::exclusive_scan_by_key(keys, values, output, 100);
        BOOST_TEST(holds(output, {100, 101, 100, 100, 104}));
    });
}

BOOST_AUTO_TEST_CASE(an_inclusive_scan_has_its_init_on_the_left_unless_that_is_the_default_value) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const std::vector<int> host_keys = random_runs(5000, 700);
        std::vector<affine> maps = random_maps(host_keys.size());
        const vex::vector<int> keys(queues, host_keys);
        const vex::vector<affine> values(queues, maps);
        vex::vector<affine> output;

        vex::inclusive_scan_by_key(keys, values, output, same_key, compose{}, affine());
        BOOST_TEST(holds(output, serial::inclusive_scan_by_key(host_keys, maps, compose{})));

        vex::inclusive_scan_by_key(keys, values, output, same_key, compose{}, first_map);
        for (std::size_t i = 0; i < maps.size(); ++i)
            if (i == 0 || host_keys[i - 1] != host_keys[i]) maps[i] = compose{}(first_map, maps[i]);
        BOOST_TEST(holds(output, serial::inclusive_scan_by_key(host_keys, maps, compose{})));
    });
}

BOOST_AUTO_TEST_CASE(the_operator_sees_only_real_neighbours) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            verdict result = false;
            const std::string complaints = output_of([&] {
                result =
                    scans_serially(queues, random_runs(size, 500), unit_intervals(size), join_neighbours{});
            });
            BOOST_TEST(result);
            BOOST_TEST(complaints.substr(0, 200) == "");
        });
    });
}

BOOST_AUTO_TEST_CASE(a_tuple_of_keys_is_compared_through_a_flat_predicate) {
    VEX_FUNCTION(bool, same_day, (std::int64_t, year_a)(char, day_a)(std::int64_t, year_b)(char, day_b),
                 return year_a == year_b && day_a == day_b;);
    constexpr std::size_t size = 10'001;
    const auto year = [](std::size_t i) { return static_cast<std::int64_t>(i / 1000) << 40; };
    const auto day = [](std::size_t i) { return static_cast<char>(i / 77 % 2); };
    const auto dates = tabulate(size, [&](std::size_t i) { return std::pair(year(i), day(i)); });
    const std::vector<int> host = random_between(-9, 9, size);

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        const vex::vector<std::int64_t> years(queues, tabulate(size, year));
        const vex::vector<char> days(queues, tabulate(size, day));
        const vex::vector<int> values(queues, host);
        vex::vector<int> by_tie;
        vex::vector<int> by_fusion;

        vex::inclusive_scan_by_key(std::tie(years, days), values, by_tie, same_day, vex::plus<int>());
        vex::inclusive_scan_by_key(boost::fusion::vector_tie(years, days), values, by_fusion, same_day,
                                   vex::plus<int>());
        BOOST_TEST(holds(by_tie, serial::inclusive_scan_by_key(dates, host)));
        BOOST_TEST(holds(by_fusion, serial::inclusive_scan_by_key(dates, host)));
    });
}

BOOST_AUTO_TEST_CASE(the_predicate_gets_adjacent_keys_in_order) {
    VEX_FUNCTION(bool, follows, (int, a)(int, b), return b == a + 1;);
    for_each_layout([&](const queue_list& queues) {
        const auto cycle = tabulate(1000, [](std::size_t i) { return static_cast<int>(i % 37); });
        const vex::vector<int> keys(queues, cycle);
        vex::vector<int> output;
        vex::exclusive_scan_by_key(keys, 1, output, follows, vex::plus<int>());
        BOOST_TEST(holds(output, cycle));
    });
}

BOOST_AUTO_TEST_CASE(the_output_may_be_the_values_or_the_keys) {
    const std::vector<int> host_keys = random_runs(30'001, 50);
    const std::vector<int> host_values = random_between(-9, 9, host_keys.size());
    const std::vector<int> expected = serial::inclusive_scan_by_key(host_keys, host_values);

    for_each_layout(small_shapes(), [&](const queue_list& queues) {
        vex::vector<int> keys(queues, host_keys);
        vex::vector<int> values(queues, host_values);
        vex::inclusive_scan_by_key(keys, values, values);
        BOOST_TEST(holds(values, expected));

        vex::copy(host_values, values);
        vex::inclusive_scan_by_key(keys, values, keys);
        BOOST_TEST(holds(keys, expected));
    });
}

BOOST_AUTO_TEST_CASE(keys_and_values_may_be_expressions) {
    for_each_layout([](const queue_list& queues) {
        const vex::vector<std::uint8_t> bytes(queues, std::vector<std::uint8_t>(5000, 200));
        vex::vector<std::uint64_t> output;
        vex::inclusive_scan_by_key(vex::element_index() / 700, bytes + 1, output);
        BOOST_TEST(holds(output, tabulate(5000, [](std::uint64_t i) { return (i % 700 + 1) * 201; })));
    });
}

BOOST_AUTO_TEST_CASE(empty_input_launches_nothing) {
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        vex::vector<int> empty(queues, 0);
        vex::inclusive_scan_by_key(empty, empty, empty);
        vex::exclusive_scan_by_key(empty, empty, empty);
        BOOST_TEST(vex::backend::get_statistics(queues).launches == 0U);
    });
}

BOOST_AUTO_TEST_CASE(unequal_sizes_throw_and_leave_the_output_alone) {
    const queue_list queues = make_queues();
    const vex::vector<int> eight(queues, std::vector<int>(8, 1));
    vex::vector<int> four(queues, {1, 2, 3, 4});
    BOOST_TEST(throws([&] { vex::inclusive_scan_by_key(eight, four, four); }, {"scan_by_key", "8", "4"}));
    BOOST_TEST(throws([&] { vex::exclusive_scan_by_key(eight, eight, four); }, {"scan_by_key", "8", "4"}));
    BOOST_TEST(holds(four, {1, 2, 3, 4}));
}

using selecting_operators = std::tuple<vex::maximum<int>, vex::minimum<float>, vex::maximum<std::int64_t>>;

// GPU compilers turn these into predicate logic, which they have got wrong. The sizes reach both tuned
// shapes.
BOOST_AUTO_TEST_CASE_TEMPLATE(operators_that_select_give_the_serial_result, Op, selecting_operators) {
    using T = decltype(Op()(0, 0));
    const queue_list queues = make_queues();
    for (const std::size_t size : {50'001, 3'000'001}) {
        const std::vector<int> host_keys = random_runs(size, 900);
        const std::vector<T> noise = random_between<T>(0, 2000, size);
        const int drift = Op()(0, 1) == 1 ? 1 : -1; // so that the running extreme keeps changing
        const auto host = tabulate(
            size, [&](std::size_t i) { return noise[i] + static_cast<T>(drift * static_cast<int>(i / 64)); });
        const vex::vector<int> keys(queues, host_keys);
        const vex::vector<T> values(queues, host);

        vex::vector<T> results;
        vex::inclusive_scan(values, results, Op());
        BOOST_TEST(holds(results, serial::inclusive_scan(host, Op())));
        vex::inclusive_scan_by_key(keys, values, results, vex::equal_to<int>(), Op());
        BOOST_TEST(holds(results, serial::inclusive_scan_by_key(host_keys, host, Op())));
        vex::vector<int> run_keys;
        vex::reduce_by_key(keys, values, run_keys, results, vex::equal_to<int>(), Op());
        BOOST_TEST(holds(results, serial::run_totals(host_keys, host, Op())));
    }
}

BOOST_AUTO_TEST_SUITE_END()
