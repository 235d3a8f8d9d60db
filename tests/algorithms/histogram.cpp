#include "support/groups.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>
#include <boost/multiprecision/cpp_int.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

using namespace test;

namespace {

__extension__ using wide = __int128;

/// Tries the samples at both sides of every edge, and the type's extremes.
template <class T, class Low, class High>
verdict has_exact_edges(const queue_list& queues, Low low, High high, std::size_t bins) {
    using limits = std::numeric_limits<T>;
    const wide width = wide{high} - low;
    std::vector<T> samples{limits::min(), limits::max()};
    for (std::size_t edge = 0; edge <= bins; ++edge)
        for (const int step : {-1, 0, 1})
            samples.push_back(static_cast<T>(low + width * edge / bins + step));

    std::vector<std::uint32_t> expected(bins);
    for (const wide sample : samples)
        if (sample >= low && sample < high)
            ++expected[static_cast<std::size_t>((sample - low) * bins / width)];

    vex::vector<std::uint32_t> counts(queues, bins);
    vex::histogram(vex::vector<T>(queues, samples), low, high, counts);
    return holds(counts, expected);
}

/// In units of the least double, so that nothing is rounded.
boost::multiprecision::cpp_int in_least_units(long double number) {
    int exponent = 0;
    const auto digits = static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(number), &exponent), 64));
    boost::multiprecision::cpp_int units = digits;
    units <<= static_cast<unsigned>(exponent + 1074);
    return number < 0 ? boost::multiprecision::cpp_int(-units) : units;
}

/// Tries the values nearest to the edges and to zero, and the type's extremes.
template <class T, class Low, class High>
verdict is_exact_near_edges(const queue_list& queues, Low low, High high, std::size_t bins) {
    using limits = std::numeric_limits<T>;
    const auto next = [](T value, T toward) {
        if constexpr (std::floating_point<T>)
            return std::nextafter(value, toward);
        else
            return value == toward ? value : static_cast<T>(value < toward ? value + 1 : value - 1);
    };
    std::vector<T> samples{limits::lowest(), limits::max(), 0, next(0, limits::lowest()), next(0, 1)};
    for (std::size_t edge = 0; edge <= bins;
         edge += edge == bins ? 1 : std::min(bins / 100 + 1, bins - edge)) {
        const long double place = low + (static_cast<long double>(high) - low) * edge / bins;
        const auto nearest = static_cast<T>(std::clamp<long double>(place, limits::lowest(), limits::max()));
        samples.insert(samples.end(),
                       {next(nearest, limits::lowest()), nearest, next(nearest, limits::max())});
    }

    std::vector<std::uint32_t> expected(bins);
    const auto from = in_least_units(low);
    const auto to = in_least_units(high);
    for (const T sample : samples)
        if (const auto at = in_least_units(sample); at >= from && at < to)
            ++expected[static_cast<std::size_t>((at - from) * bins / (to - from))];

    vex::vector<std::uint32_t> counts(queues, bins);
    vex::histogram(vex::vector<T>(queues, samples), low, high, counts);
    return holds(counts, expected);
}

using sample_types = boost::mpl::list<float, double, std::int64_t, std::uint8_t>;

} // namespace

BOOST_AUTO_TEST_SUITE(histogram)

BOOST_AUTO_TEST_CASE(items_are_counted_at_every_size) {
    for_each_layout(bin_plans(small_shapes()), [](const queue_list& queues) {
        for_each_size(queues, [&](std::size_t size) {
            BOOST_TEST(counts_serially(queues, random_between(-3, 40, size), 37));
        });
    });
}

BOOST_AUTO_TEST_CASE(any_number_of_bins_takes_any_skew) {
    constexpr std::size_t size = 200'003;
    for_each_plan(bin_plans(tuned_shapes()), [](const queue_list& queues) {
        for (const int bins : {1, 2, 256, 383, 384, 5000, 12'272, 12'273, 147'264, 147'265, 1'000'003}) {
            BOOST_TEST_INFO_SCOPE(bins << " bins");
            const auto count = static_cast<std::size_t>(bins);
            const std::vector<int> even = random_between(-1, bins, size);
            const auto skewed = tabulate(size, [&](std::size_t i) { return bins / (even[i] + 2); });
            BOOST_TEST(counts_serially(queues, even, count));
            BOOST_TEST(counts_serially(queues, skewed, count));
            BOOST_TEST(counts_serially(queues, std::vector<int>(size, bins - 1), count));
        }
    });
}

BOOST_AUTO_TEST_CASE(items_and_counts_may_be_any_integers) {
    for_each_plan(bin_plans(tuned_shapes()), [](const queue_list& queues) {
        BOOST_TEST(counts_serially<std::int64_t>(queues, random_items<std::int8_t>(100'003), 300));

        // These differ from a bin only in their high bits; the counts wrap around.
        const auto far = tabulate(100'003, [](std::size_t i) { return std::uint64_t{i % 3} << 32 | i % 5; });
        BOOST_TEST(counts_serially<std::uint8_t>(queues, far, 4));
    });
}

BOOST_AUTO_TEST_CASE(integer_edges_are_exact) {
    const queue_list queues = make_queues();
    for (const std::size_t bins : {1, 3, 7, 256, 1000, 4099}) {
        BOOST_TEST_INFO_SCOPE(bins << " bins");
        BOOST_TEST(has_exact_edges<std::uint8_t>(queues, 0, 256, bins));
        BOOST_TEST(has_exact_edges<std::uint8_t>(queues, -100, 1000, bins));
        BOOST_TEST(has_exact_edges<std::uint8_t>(queues, 256, 300, bins));
        BOOST_TEST(has_exact_edges<std::uint8_t>(queues, -5, 0, bins));
        BOOST_TEST(has_exact_edges<int>(queues, -7, 42, bins));
        BOOST_TEST(has_exact_edges<int>(queues, INT32_MIN, INT32_MAX, bins));
        BOOST_TEST(has_exact_edges<int>(queues, INT32_MIN, std::int64_t{1} << 31, bins));
        BOOST_TEST(has_exact_edges<std::int64_t>(queues, INT64_MAX - 1000, INT64_MAX, bins));
        BOOST_TEST(has_exact_edges<std::int64_t>(queues, INT64_MIN, INT64_MAX, bins));
        BOOST_TEST(has_exact_edges<std::int64_t>(queues, 5, UINT64_MAX, bins));
    }
}

BOOST_AUTO_TEST_CASE(integer_edges_are_exact_over_random_ranges) {
    const queue_list queues = make_queues();
    std::mt19937_64 engine(7); // NOLINT(cert-msc*): the cases must repeat
    for (int round = 0; round < 300; ++round) {
        const auto low = static_cast<std::int64_t>(engine()) / 4;
        const auto high = low + 1 + static_cast<std::int64_t>(engine() >> (2 + round % 62));
        BOOST_TEST_INFO(low << " to " << high);
        BOOST_TEST(has_exact_edges<std::int64_t>(queues, low, high, 1 + engine() % 500));
    }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(edges_are_exact_for_any_bounds, T, sample_types) {
    const queue_list queues = make_queues();
    constexpr double largest = std::numeric_limits<double>::max();
    std::vector<std::pair<double, double>> ranges{
        {-1, 1},           {0, 147},          {-0.5, 255.5},  {0.1, 0.7},         {-0.3, 0.6},
        {0, 1e-44},        {-5e-324, 1e-322}, {1e-300, 1e10}, {-3e38, 3e38},      {-largest, largest},
        {-1e30, 1e-30},    {1e300, 1e301},    {1, 1 + 1e-15}, {1e15, 1e15 + 7.5}, {0, 0x1p24},
        {-0x1p63, 0x1p64}, {0x1p-70, 0x1p-65}};
    std::mt19937_64 engine(9); // NOLINT(cert-msc*): the cases must repeat
    const auto bound = [&](int digits) {
        return std::ldexp(static_cast<std::int64_t>(engine()) >> (63 - digits),
                          static_cast<int>(engine() % 4) - digits);
    };
    for (int digits = 1; digits < 54; ++digits) {
        const double low = bound(digits) * 16;
        ranges.emplace_back(low, low + std::abs(bound(digits)) * 16 + 1);
    }

    for (const std::size_t bins : {1, 2, 7, 1000}) {
        for (const auto& [low, high] : ranges) {
            BOOST_TEST_INFO(bins << " bins from " << low << " to " << high);
            BOOST_TEST(is_exact_near_edges<T>(queues, low, high, bins));
        }
        BOOST_TEST(is_exact_near_edges<T>(queues, INT64_MIN + 1, UINT64_MAX, bins));
    }
    BOOST_TEST(is_exact_near_edges<T>(queues, -3, 5.25, 1 << 20));
    BOOST_TEST(is_exact_near_edges<T>(queues, 0.1, 200, 3'000'017));
}

BOOST_AUTO_TEST_CASE(reals_outside_the_range_and_nans_are_ignored) {
    const queue_list queues = make_queues();
    const float infinity = std::numeric_limits<float>::infinity();
    const vex::vector<float> samples(queues, {-0.0F, 0, 48.5F, 49, 98, std::nextafter(147.0F, 0.0F), 147,
                                              -1e-30F, std::nanf(""), infinity, -infinity});
    vex::vector<std::uint32_t> counts(queues, 3);
    vex::histogram(samples, 0, 147, counts);
    BOOST_TEST(holds(counts, {3, 1, 2}));

    vex::histogram(vex::vector<int>(queues, {-1, 0, 1, 1, 2, 3}), -0.5, 2.5, counts);
    BOOST_TEST(holds(counts, {1, 2, 1}));
}

BOOST_AUTO_TEST_CASE(the_input_may_be_an_expression_of_the_counts) {
    for (const std::size_t parts : {1, 2}) {
        vex::vector<std::uint32_t> counts(make_queues(parts), std::vector<std::uint32_t>(40, 1));
        vex::histogram(counts + vex::element_index() / 20, counts);
        BOOST_TEST(
            holds(counts, tabulate(40, [](std::size_t bin) { return bin == 1 || bin == 2 ? 20U : 0U; })));
    }
}

BOOST_AUTO_TEST_CASE(bad_arguments_change_nothing) {
    const queue_list queues = make_queues();
    vex::vector<int> items(queues, {0, 1, 1});
    const vex::vector<int> longer(queues, 4);
    vex::vector<int> counts(queues, {8, 9});
    vex::vector<int> none;

    BOOST_TEST(throws([&] { vex::histogram(items, none); }, {"histogram", "empty"}));
    BOOST_TEST(throws([&] { vex::histogram(items + longer, counts); }, {"histogram", "3", "4"}));
    BOOST_TEST(throws([&] { vex::histogram(items++, counts); }, {"histogram", "++"}));
    BOOST_TEST(throws([&] { vex::histogram(items, 5, 5, counts); }, {"histogram", "[5, 5)"}));
    BOOST_TEST(throws([&] { vex::histogram(items, 0.5, std::nan(""), counts); }, {"[0.5, nan)"}));
    BOOST_TEST(throws([&] { vex::histogram(items, 0, HUGE_VAL, counts); }, {"finite"}));
    BOOST_TEST(holds(counts, {8, 9}));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(weighted_histogram)

// The weights are whole, so their sums are exact. The last number of bins is too many for any table.
BOOST_AUTO_TEST_CASE(tables_and_sorts_give_the_serial_sums) {
    for_each_layout([](const queue_list& queues) {
        for (const auto& [size, bins] :
             {std::pair{0U, 3}, {1U, 1}, {17U, 40}, {50'003U, 300}, {1500U, 70'000}}) {
            BOOST_TEST_INFO_SCOPE(size << " items in " << bins << " bins");
            const std::vector<int> places = random_between(-1 - bins / 9, bins + bins / 9, size);
            std::vector<float> weights = random_between<float>(-50, 50, size, 2);
            std::vector<float> expected(static_cast<std::size_t>(bins));
            for (std::size_t i = 0; i < size; ++i) {
                if (places[i] >= 0 && places[i] < bins)
                    expected[static_cast<std::size_t>(places[i])] += weights[i];
                else
                    weights[i] = NAN;
            }
            vex::vector<float> totals(queues, std::vector<float>(expected.size(), 77));
            vex::histogram(vex::vector<int>(queues, places), vex::vector<float>(queues, weights), totals);
            BOOST_TEST(holds(totals, expected));
        }
    });
}

BOOST_AUTO_TEST_CASE(floats_round_little_and_repeat) {
    constexpr std::size_t size = 2'000'000;
    const queue_list queues = make_queues();
    const vex::vector<int> places(queues, std::vector<int>(size, 1));
    const vex::vector<float> tenths(queues, std::vector<float>(size, 0.1F));
    vex::vector<float> totals(queues, 2);
    vex::histogram(places, tenths, totals);
    const std::vector<float> first = download(totals);
    BOOST_TEST(first[1] == 2e5F, boost::test_tools::tolerance(1e-5F));
    vex::histogram(places, tenths, totals);
    BOOST_TEST(holds(totals, first));
}

BOOST_AUTO_TEST_CASE(a_recording_refuses_the_sort_by_name) {
    const queue_list queues = make_queues();
    const vex::vector<int> places(queues, {2, 0, 2});
    vex::vector<float> totals(queues, 70'000);
    const auto weigh = [&] { vex::histogram(places, places, totals); };
    BOOST_TEST(throws([&] { vex::record(queues, weigh).replay(); }, {"histogram", "do not fit a table"}));
}

BOOST_AUTO_TEST_CASE(weights_may_be_the_totals_and_sizes_are_checked) {
    const queue_list queues = make_queues();
    const vex::vector<int> places(queues, {2, 0, 2});
    vex::vector<float> totals(queues, {1, 2, 4});
    vex::histogram(places, totals, totals);
    BOOST_TEST(holds(totals, {2, 0, 5}));

    vex::vector<float> none;
    BOOST_TEST(throws([&] { vex::histogram(places, totals, none); }, {"histogram", "empty"}));
    BOOST_TEST(
        throws([&] { vex::histogram(places, vex::vector<float>(queues, 4), totals); }, {"4 in the weights"}));
    BOOST_TEST(holds(totals, {2, 0, 5}));
}

BOOST_AUTO_TEST_SUITE_END()
