#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"
#include "support/process.hpp"
#include "support/serial.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <cmath>
#include <complex>
#include <cstring>
#include <limits>

using namespace test;

namespace {

template <class T, class Op>
verdict scans_serially(const queue_list& queues, const std::vector<T>& items, Op op) {
    const vex::vector<T> input(queues, items);
    vex::vector<T> output(queues, items.size());
    vex::inclusive_scan(input, output, op);
    return holds(output, serial::inclusive_scan(items, op));
}

} // namespace

BOOST_AUTO_TEST_SUITE(scan)

BOOST_AUTO_TEST_CASE(inclusive_scan_folds_from_the_left_at_every_size) {
    for_each_layout(all_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            BOOST_TEST(scans_serially(queues, random_maps(size), compose{}));
        });
    });
}

BOOST_AUTO_TEST_CASE(exclusive_scan_starts_from_init_at_every_size) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            const std::vector<affine> maps = random_maps(size);
            const vex::vector<affine> input(queues, maps);
            vex::vector<affine> output(queues, size);
            vex::exclusive_scan(input, output, first_map, compose{});
            BOOST_TEST(holds(output, serial::exclusive_scan(maps, first_map, compose{})));
        });
    });
}

BOOST_AUTO_TEST_CASE(an_init_after_the_operator_enters_an_inclusive_scan_once) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        std::vector<affine> maps = random_maps(5000);
        const vex::vector<affine> input(queues, maps);
        vex::vector<affine> output(queues, maps.size());
        vex::inclusive_scan(input, output, compose{}, first_map);

        maps[0] = compose{}(first_map, maps[0]);
        BOOST_TEST(holds(output, serial::inclusive_scan(maps, compose{})));
    });
}

BOOST_AUTO_TEST_CASE(an_init_before_the_operator_enters_an_inclusive_scan_once) {
    for_each_layout([](const queue_list& queues) {
        const vex::vector<int> input(queues, {1, 2, 3});
        vex::vector<int> output(queues, 3);
        vex::inclusive_scan(input, output, 100);
        BOOST_TEST(holds(output, {101, 103, 106}));
        vex::inclusive_scan(input, output, 200, vex::plus<int>());
        BOOST_TEST(holds(output, {201, 203, 206}));
        vex::inclusive_scan(vex::subrange(input, 0, 3), vex::subrange(output, 0, 3), 300);
        BOOST_TEST(holds(output, {301, 303, 306}));

        std::vector<affine> maps = random_maps(5000);
        vex::vector<affine> items(queues, maps);
        vex::inclusive_scan(items, items, first_map, compose{});
        maps[0] = compose{}(first_map, maps[0]);
        BOOST_TEST(holds(items, serial::inclusive_scan(maps, compose{})));
    });
}

BOOST_AUTO_TEST_CASE(a_default_value_means_no_init_only_before_the_operator) {
    const vex::vector<float> input(make_queues(), {-3, -1, -2});
    vex::vector<float> output;
    for (const float zero : {0.0F, -0.0F}) {
        vex::inclusive_scan(input, output, zero, vex::maximum<float>());
        BOOST_TEST(holds(output, {-3, -1, -1}));
    }
    vex::inclusive_scan(input, output, vex::maximum<float>(), 0);
    BOOST_TEST(holds(output, {0, 0, 0}));
}

BOOST_AUTO_TEST_CASE(every_member_of_an_init_counts_but_not_its_padding) {
    padded init;
    std::memset(&init, 0xff, sizeof init);
    init.first = 0;
    init.sum = 0;
    init.last = 0;
    BOOST_TEST(vex::detail::unless_default(init) == nullptr);
    init.last = 1;
    BOOST_TEST(vex::detail::unless_default(init) == &init);

    bulky large{};
    BOOST_TEST(vex::detail::unless_default(large) == nullptr);
    large.sums.back() = 1;
    BOOST_TEST(vex::detail::unless_default(large) == &large);

    const std::complex<double> imaginary(0, 1);
    BOOST_TEST(vex::detail::unless_default(imaginary) == &imaginary);
    const cl_float4 last_lane{{0, 0, 0, 1}};
    BOOST_TEST(vex::detail::unless_default(last_lane) == &last_lane);
}

BOOST_AUTO_TEST_CASE(init_enters_once_however_many_devices_there_are) {
    for_each_layout([](const queue_list& queues) {
        const vex::vector<int> ones(queues, std::vector<int>(32, 1));
        vex::vector<int> output(queues, 32);
        vex::exclusive_scan(ones, output, 100);
        BOOST_TEST(holds(output, tabulate(32, [](std::size_t i) { return 100 + static_cast<int>(i); })));
    });
}

BOOST_AUTO_TEST_CASE(a_bare_function_gets_the_earlier_item_on_the_left) {
    VEX_FUNCTION(int, left, (int, a)(int, b), return a;);
    const vex::vector<int> input(make_queues(), {1, 2, 3, 4});
    vex::vector<int> output;
    vex::inclusive_scan(input, output, left);
    BOOST_TEST(holds(output, {1, 1, 1, 1}));
}

BOOST_AUTO_TEST_CASE(the_witness_operator_reports_items_that_are_not_neighbours) {
    const queue_list queues = make_queues();
    const vex::vector<interval> input(queues, {{0, 1}, {2, 3}});
    vex::vector<interval> output(queues, 2);
    const std::string complaints = output_of([&] {
        vex::inclusive_scan(input, output, join_neighbours{});
        queues[0].finish();
    });
    BOOST_TEST(mentions(complaints, {"joined [0, 1) to [2, 3)"}));
}

BOOST_AUTO_TEST_CASE(the_operator_sees_only_real_neighbours) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            verdict result = false;
            const std::string complaints =
                output_of([&] { result = scans_serially(queues, unit_intervals(size), join_neighbours{}); });
            BOOST_TEST(result);
            BOOST_TEST(complaints.substr(0, 200) == "");
        });
    });
}

using widths = boost::mpl::list<std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>;

BOOST_AUTO_TEST_CASE_TEMPLATE(sums_wrap_in_items_of_every_width, T, widths) {
    for_each_plan(tuned_shapes(), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            BOOST_TEST(scans_serially(queues, random_items<T>(size), vex::plus<T>()));
        });
    });
}

BOOST_AUTO_TEST_CASE(padded_structs_keep_every_member) {
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        BOOST_TEST(scans_serially(queues, random_items<padded>(50'001), merge_padded{}));
    });
}

BOOST_AUTO_TEST_CASE(large_structs_fit_a_device_with_little_shared_memory) {
    for (const plan& each : tuned_shapes()) {
        BOOST_TEST_INFO_SCOPE(each.name);
        const queue_list queues = each.applied_to({make_queue_with_shared_memory(16 << 10)});
        BOOST_TEST(scans_serially(queues, random_items<bulky>(5003), merge_bulky{}));
    }
}

BOOST_AUTO_TEST_CASE(accumulation_is_in_the_type_of_the_output) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        for (const std::size_t size : {260, 70'000}) {
            const vex::vector<std::uint8_t> ones(queues, std::vector<std::uint8_t>(size, 1));
            vex::vector<std::uint64_t> output(queues, size);
            vex::inclusive_scan(ones, output);
            BOOST_TEST(holds(output, tabulate(size, [](std::uint64_t i) { return i + 1; })));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_literal_init_does_not_narrow_the_sum) {
    constexpr std::int64_t large = std::int64_t{1} << 40;
    const vex::vector<std::int64_t> input(make_queues(), {large, large, large});
    vex::vector<std::int64_t> output;
    vex::exclusive_scan(input, output, 0);
    BOOST_TEST(holds(output, {0, large, 2 * large}));
}

BOOST_AUTO_TEST_CASE(scans_work_in_place) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const std::vector<affine> maps = random_maps(30'001);
        vex::vector<affine> items(queues, maps);
        vex::exclusive_scan(items, items, first_map, compose{});
        BOOST_TEST(holds(items, serial::exclusive_scan(maps, first_map, compose{})));
    });
}

BOOST_AUTO_TEST_CASE(an_input_may_read_the_output_at_other_positions) {
    const std::vector<int> host = random_between(-9, 9, 300'001);
    vex::vector<int> items(make_queues(), host);
    vex::inclusive_scan(vex::permutation(host.size() - 1 - vex::element_index())(items), items);
    BOOST_TEST(holds(items, serial::inclusive_scan(std::vector<int>(host.rbegin(), host.rend()))));
}

BOOST_AUTO_TEST_CASE(the_input_may_be_an_expression) {
    for_each_layout(small_shapes(), [](const queue_list& queues) {
        const std::vector<std::int16_t> host = random_items<std::int16_t>(20'001);
        const vex::vector<std::int16_t> x(queues, host);
        vex::vector<std::int64_t> output(queues, host.size());
        vex::inclusive_scan(3 * x + vex::cast<int>(vex::element_index(7)), output);

        const auto item = [&](std::size_t i) -> std::int64_t {
            return 3 * host[i] + static_cast<int>(i + 7);
        };
        BOOST_TEST(holds(output, serial::inclusive_scan(tabulate(host.size(), item))));
    });
}

BOOST_AUTO_TEST_CASE(float_scans_repeat_to_the_bit_and_stay_accurate) {
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        const vex::vector<float> tenths(queues, std::vector<float>(1'000'000, 0.1F));
        vex::vector<float> output;
        vex::inclusive_scan(tenths, output);
        const std::vector<float> first = download(output);
        BOOST_TEST(std::abs(first.back() / 1e5 - 1) < 1e-4);

        for (int run = 0; run < 5; ++run) {
            vex::inclusive_scan(tenths, output);
            BOOST_TEST(holds(output, first));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_running_maximum_skips_nans) {
    constexpr float infinity = std::numeric_limits<float>::infinity();
    const vex::vector<float> input(make_queues(), {-infinity, NAN, 0.5F, NAN, 0.25F, 0.77F});
    vex::vector<float> output;
    vex::inclusive_scan(input, output, vex::maximum<float>());
    BOOST_TEST(holds(output, {-infinity, -infinity, 0.5F, 0.5F, 0.5F, 0.77F}));
}

BOOST_AUTO_TEST_CASE(a_default_constructed_output_takes_the_layout_of_the_input) {
    const vex::vector<int> input(make_queues(3), std::vector<int>(100, 1));
    vex::vector<int> output;
    vex::exclusive_scan(input, output);
    BOOST_TEST(holds(output.partition(), input.partition()));
    BOOST_TEST(holds(output, tabulate(100, [](std::size_t i) { return static_cast<int>(i); })));
}

BOOST_AUTO_TEST_CASE(empty_input_launches_nothing) {
    for_each_layout(tuned_shapes(), [](const queue_list& queues) {
        vex::vector<int> empty(queues, 0);
        vex::inclusive_scan(empty, empty);
        vex::exclusive_scan(empty, empty, 1);
        BOOST_TEST(vex::backend::get_statistics(queues).launches == 0U);
    });
}

BOOST_AUTO_TEST_CASE(unequal_sizes_throw_and_leave_the_output_alone) {
    const queue_list queues = make_queues();
    const vex::vector<int> input(queues, std::vector<int>(8, 1));
    vex::vector<int> output(queues, {1, 2, 3, 4});
    BOOST_TEST(throws([&] { vex::inclusive_scan(input, output); }, {"scan", "8", "4"}));
    BOOST_TEST(holds(output, {1, 2, 3, 4}));
}

BOOST_AUTO_TEST_CASE(random_sizes_and_partitions_give_the_serial_result) {
    for (const plan& each : small_shapes()) {
        for (unsigned seed = 0; seed < 25; ++seed) {
            BOOST_TEST_INFO_SCOPE(each.name << ", seed " << seed);
            const queue_list queues =
                each.applied_to(make_weighted_queues(random_between<double>(1, 9, 3, seed)));
            const std::size_t size = random_between<std::size_t>(0, 20'000, 1, seed)[0];
            BOOST_TEST(scans_serially(queues, random_maps(size, seed), compose{}));
        }
    }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(adjacent_difference)

BOOST_AUTO_TEST_CASE(each_item_meets_the_one_before_it_even_in_place) {
    for_each_layout([](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            std::vector<affine> maps = random_maps(size);
            vex::vector<affine> items(queues, maps);
            vex::adjacent_difference(items, items, compose{});
            std::adjacent_difference(maps.begin(), maps.end(), maps.begin(), compose{});
            BOOST_TEST(holds(items, maps));
        });
    });
}

BOOST_AUTO_TEST_CASE(no_digits_are_lost_to_either_type) {
    const queue_list queues = make_queues();
    vex::vector<int> steps;
    vex::adjacent_difference(vex::vector<std::uint8_t>(queues, {200, 3, 255}), steps);
    BOOST_TEST(holds(steps, {200, -197, 252}));

    const vex::vector<std::int64_t> times(queues, {1L << 40, (1L << 40) + 1, (1L << 40) + 4});
    vex::vector<float> gaps(queues, 3);
    vex::adjacent_difference(2 * times, gaps);
    BOOST_TEST(holds(gaps, {0x1p41F, 2, 6}));

    vex::vector<vex::float16> halves;
    vex::adjacent_difference(vex::vector<double>(queues, {0, 1 + 0x1p-11 + 0x1p-40}), halves);
    BOOST_TEST(static_cast<float>(download(halves)[1]) == 1 + 0x1p-10F);

    vex::vector<std::complex<float>> waves(queues, {{1, 2}, {4, 8}});
    vex::adjacent_difference(waves, waves);
    BOOST_TEST(holds(waves, {{1, 2}, {3, 6}}));

    vex::vector<float> few(queues, 2);
    BOOST_TEST(throws([&] { vex::adjacent_difference(2 * times, few); }, {"adjacent_difference", "2", "3"}));
}

BOOST_AUTO_TEST_CASE(an_operator_on_integers_may_give_fractions) {
    VEX_FUNCTION(float, midway, (int, later)(int, earlier), return (later + earlier) / 2.0f;);
    const queue_list queues = make_queues();
    const vex::vector<int> counts(queues, {4, 2, 3});
    vex::vector<float> results;
    vex::adjacent_difference(counts, results, [](auto a, auto b) { return a / vex::cast<float>(b); });
    BOOST_TEST(holds(results, {4, 0.5F, 1.5F}));
    vex::adjacent_difference(counts, results, midway);
    BOOST_TEST(holds(results, {4, 3, 2.5F}));
}

BOOST_AUTO_TEST_SUITE_END()
