#include "support/groups.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <bit>
#include <cmath>
#include <limits>
#include <tuple>

using namespace test;

namespace {

constexpr std::array methods{group_method::dense, group_method::hash, group_method::sort};

/// Most cases have keys of this type, which is also that of a key's number, so that they share their sorts.
using word = std::uint32_t;

/// Keys that are spread over all words.
std::vector<word> sparse_keys(int groups, std::size_t size) {
    std::vector<word> keys = random_between<word>(0, groups - 1, size);
    for (word& key : keys)
        key *= 0xd192ed03U;
    return keys;
}

std::vector<std::uint32_t> bits_of(const std::vector<float>& reals) {
    return tabulate(reals.size(), [&](std::size_t i) { return std::bit_cast<std::uint32_t>(reals[i]); });
}

/// The sorts and scans under reduce_by_group are slow to compile, so the two engines of its own meet the
/// other schedules alone.
void for_each_engine_plan(const test_body& body) {
    for_each_plan(bin_plans(small_shapes()), body);
}

bool is_near(double a, double b) {
    return std::abs(a - b) < 1e-5 * b;
}

} // namespace

BOOST_AUTO_TEST_SUITE(reduce_by_group)

BOOST_AUTO_TEST_CASE(each_bin_folds_from_the_left_at_every_size) {
    for_each_engine_plan([](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            std::vector<int> bins = random_between(1, 29, size);
            BOOST_TEST(fills_bins_serially(queues, bins, 30, random_maps(size), compose{}));
            std::ranges::sort(bins);
            BOOST_TEST(fills_bins_serially(queues, bins, 30, random_maps(size), compose{}));
        });
    });
}

BOOST_AUTO_TEST_CASE(any_number_of_bins_keeps_a_bin_whatever_its_total) {
    constexpr std::size_t size = 50'001;
    for_each_engine_plan([](const queue_list& queues) {
        for (const int count : {1, 50, 9000, 80'000}) {
            BOOST_TEST_INFO_SCOPE(count << " bins");
            const std::vector<int> bins = random_between(0, count - 1, size);
            const auto check = [&](const auto& values, auto op) {
                return fills_bins_serially(queues, bins, static_cast<std::size_t>(count), values, op);
            };
            BOOST_TEST(check(random_between<std::uint64_t>(-1, 1, size, 2), vex::plus<std::uint64_t>()));

            std::vector<int> extremes = random_items<int>(size, 3);
            for (std::size_t i = 0; i < size; ++i)
                if (bins[i] % 3 != 0) extremes[i] = bins[i] % 3 == 1 ? INT32_MIN : INT32_MAX;
            BOOST_TEST(check(extremes, vex::minimum<int>()));
            if (count == 50) BOOST_TEST(check(random_items<std::int8_t>(size), vex::maximum<std::int8_t>()));
        }
    });
}

BOOST_AUTO_TEST_CASE(bins_round_floats_little) {
    const std::vector<int> bins = random_between(0, 1, 2'000'000);
    const std::vector<double> exact = serial_groups(bins, std::vector(bins.size(), 0.1), std::plus()).second;
    for_each_plan(bin_plans(tuned_shapes()), [&](const queue_list& queues) {
        const auto set = bins_of<float, vex::plus<float>>(queues, bins, 2, std::vector(bins.size(), 0.1F));
        BOOST_TEST(std::ranges::equal(set.second, exact, is_near));
    });

    VEX_FUNCTION(float, add, (float, a)(float, b), return a + b;);
    const auto set = bins_of<float, decltype(add)>(make_queues(), bins, 2, std::vector(bins.size(), 0.1F));
    BOOST_TEST(std::ranges::equal(set.second, exact, is_near));
}

BOOST_AUTO_TEST_CASE(hashing_gives_up_at_one_key_too_many) {
    for_each_engine_plan([](const queue_list& queues) {
        for (const std::size_t limit : {1, 999, 1000})
            BOOST_TEST(numbers_each_key_once(queues, random_between(1, 1000, 100'003), limit));
    });
}

BOOST_AUTO_TEST_CASE(each_method_folds_each_group_from_the_left_at_every_size) {
    const queue_list queues = make_queues();
    for_each_size(queues, [&](std::size_t size) {
        const std::vector<word> keys = random_between<word>(900, 929, size);
        for (const group_method method : methods)
            BOOST_TEST(groups_serially(queues, keys, random_maps(size), compose{}, method));
        BOOST_TEST(groups_serially(queues, keys, random_maps(size), compose{}, group_method::hashed_sort));
    });
}

BOOST_AUTO_TEST_CASE(groups_may_span_partitions) {
    const vex::command_queue queue = make_queues()[0];
    const queue_list queues{queue, duplicate_queue(queue), duplicate_queue(queue)};
    for (const std::size_t size : {0, 1, 17, 49, 30'011}) { // of 17 items, the second partition gets none
        BOOST_TEST_INFO_SCOPE(size << " items");
        std::vector<word> keys = random_between<word>(900, 921, size);
        for (std::size_t i = 0; i < size; ++i)
            keys[i] += static_cast<word>(8 * i / size); // so that partitions differ in their keys
        for (const group_method method : methods)
            BOOST_TEST(groups_serially(queues, keys, random_maps(size), compose{}, method));
    }
}

BOOST_AUTO_TEST_CASE(any_number_of_groups_takes_any_skew) {
    constexpr std::size_t size = 150'001;
    const queue_list queues = make_queues();
    const std::vector<affine> maps = random_maps(size);
    for (const int groups : {1, 2, 100, 5000, 60'000, 1'000'000}) {
        BOOST_TEST_INFO_SCOPE(groups << " groups");
        const std::vector<word> even = random_between<word>(0, groups - 1, size);
        const auto skewed =
            tabulate(size, [&](std::size_t i) { return static_cast<word>(groups) / (even[i] + 1); });
        for (const auto& keys : {even, skewed, sparse_keys(groups, size)})
            BOOST_TEST(groups_serially(queues, keys, maps, compose{}));
    }
}

BOOST_AUTO_TEST_CASE(float_sums_repeat_although_hashing_depends_on_timing) {
    constexpr std::size_t size = 300'000;
    const queue_list queues = make_queues();
    const vex::vector<word> keys(queues, sparse_keys(200, size));
    const vex::vector<float> values(
        queues, tabulate(size, [](std::size_t i) { return 1 / static_cast<float>(i + 1); }));
    for (const group_method method : {group_method::hash, group_method::hashed_sort}) {
        const auto run = [&] {
            vex::vector<word> group_keys;
            vex::vector<float> totals;
            vex::detail::reduce_groups<vex::plus<float>>(keys, values, group_keys, totals, method);
            return bits_of(download(totals));
        };
        const std::vector<std::uint32_t> first = run();
        for (int round = 0; round < 20; ++round)
            BOOST_TEST(holds(run(), first));
    }
}

BOOST_AUTO_TEST_CASE(keys_that_add_products_form_the_groups_of_their_stored_values) {
    const queue_list queues = make_queues();
    const vex::vector<float> x(queues, random_between<float>(1, 200, 100'001));
    const auto keys = (x * 0.1F) * (x * 0.3F) - (x * 0.7F) * (x * 0.9F);
    const std::vector<float> stored = download(vex::vector<float>(keys));
    const std::vector<word> values = random_items<word>(stored.size());

    vex::vector<float> group_keys;
    vex::vector<word> totals;
    vex::detail::reduce_groups<vex::plus<word>>(keys, vex::vector<word>(queues, values), group_keys, totals,
                                                group_method::hash);
    BOOST_TEST(agree(std::pair(download(group_keys), download(totals)),
                     serial_groups(stored, values, std::plus<>())));
}

BOOST_AUTO_TEST_CASE(nans_are_one_group_and_so_are_zeros) {
    const float nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<float> pattern{-nan, 1.5F, -0.0F, nan, 0.0F, -2, 0.0F, std::nanf("7")};
    const queue_list queues = make_queues();
    const vex::vector<float> keys(
        queues, tabulate(80'000, [&](std::size_t i) { return pattern[i < 8 ? i : 3 + i % 2]; }));
    for (const group_method method : {group_method::hash, group_method::sort}) {
        vex::vector<float> group_keys;
        vex::vector<int> counts;
        BOOST_TEST((vex::detail::reduce_groups<vex::plus<int>>(keys, 1, group_keys, counts, method).method ==
                    method));
        BOOST_TEST(holds(bits_of(download(group_keys)), bits_of({-2, -0.0F, 1.5F, -nan})));
        BOOST_TEST(holds(counts, {1, 39'999, 1, 39'999}));
    }
}

BOOST_AUTO_TEST_CASE(struct_keys_are_compared_by_member_and_not_by_padding) {
    std::vector<padded> keys = random_items<padded>(5000);
    for (padded& key : keys) {
        key.first %= 2;
        key.sum = key.sum % 3 << 40;
        key.last %= 5;
    }
    const auto less = [](const padded& a, const padded& b) {
        return std::tie(a.first, a.sum, a.last) < std::tie(b.first, b.sum, b.last);
    };
    BOOST_TEST(
        groups_serially(make_queues(), keys, random_maps(keys.size()), compose{}, group_method::hash, less));
}

BOOST_AUTO_TEST_CASE(tuples_of_expressions_are_ordered_column_by_column) {
    constexpr std::size_t size = 5000;
    const queue_list queues = make_queues();
    const auto small = random_between<std::int8_t>(-128, 127, size);
    const auto large = random_between<word>(-3, -1, size, 2);
    const std::vector<affine> maps = random_maps(size);
    const auto pairs = tabulate(size, [&](std::size_t i) { return std::pair(small[i] / 16, large[i]); });
    const auto expected = serial_groups(pairs, maps, compose{});

    const vex::vector<std::int8_t> a(queues, small);
    const vex::vector<word> b(queues, large);
    const vex::vector<affine> values(queues, maps);
    for (const group_method method : methods) {
        vex::vector<int> first;
        vex::vector<word> second;
        vex::vector<affine> totals;
        auto outputs = std::tie(first, second);
        const auto result =
            vex::detail::reduce_groups<compose>(std::tie(a / 16, b), values, outputs, totals, method);
        BOOST_TEST((result.method == method));
        BOOST_TEST(
            holds(first, tabulate(result.groups, [&](std::size_t i) { return expected.first.at(i).first; })));
        BOOST_TEST(holds(
            second, tabulate(result.groups, [&](std::size_t i) { return expected.first.at(i).second; })));
        BOOST_TEST(holds(totals, expected.second));
    }
}

BOOST_AUTO_TEST_CASE(the_outputs_may_be_the_inputs) {
    const queue_list queues = make_queues();
    const std::vector<word> host_keys = random_between<word>(900, 929, 5000);
    const std::vector<affine> maps = random_maps(host_keys.size());
    const auto [expected_keys, expected_totals] = serial_groups(host_keys, maps, compose{});
    for (const group_method method : methods) {
        vex::vector<word> keys(queues, host_keys);
        vex::vector<affine> values(queues, maps);
        vex::detail::reduce_groups<compose>(keys, values, keys, values, method);
        BOOST_TEST(holds(keys, expected_keys));
        BOOST_TEST(holds(values, expected_totals));
    }
}

BOOST_AUTO_TEST_CASE(random_inputs_give_the_serial_result) {
    std::mt19937 engine(5); // NOLINT(cert-msc*): the cases must repeat
    const queue_list queues = make_queues();
    for (unsigned round = 0; round < 40; ++round) {
        const std::size_t size = engine() % 40'000;
        const int reach = 1 << engine() % 20;
        const word step = 1U << engine() % 12;
        std::vector<word> keys = random_between<word>(reach, 3 * reach, size, round);
        for (word& key : keys)
            key *= step;
        if (round % 4 == 0) std::ranges::sort(keys);
        BOOST_TEST_INFO("round " << round);
        BOOST_TEST(groups_serially(queues, keys, random_maps(size, round), compose{}));
    }
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
    const queue_list queues = make_queues();
    vex::vector<int> keys(queues, 3);
    const vex::vector<int> values(queues, 4);
    vex::vector<int> a(queues, {1, 2});
    vex::vector<int> b;
    BOOST_TEST(throws([&] { vex::reduce_by_group(keys, values, a, b); }, {"reduce_by_group", "3", "4"}));
    BOOST_TEST(throws([&] { vex::reduce_by_group(keys, keys, a, a); }, {"reduce_by_group", "two outputs"}));
    BOOST_TEST(throws([&] { vex::reduce_by_group(keys++, 1, a, b); }, {"reduce_by_group", "++"}));
    BOOST_TEST(holds(a, {1, 2}));
}

BOOST_AUTO_TEST_SUITE_END()
