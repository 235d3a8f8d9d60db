#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

using namespace test;

namespace {

using narrow_types = boost::mpl::list<vex::float16, vex::bfloat16>;

/// From the definition of the format, and not by the library's conversion.
template <class T>
double value_of_bits(unsigned bits) {
    constexpr int digits = T::fraction_bits;
    constexpr int bias = (1 << (T::exponent_bits - 1)) - 1;
    const int exponent = static_cast<int>((bits & 0x7fff) >> digits);
    const unsigned fraction = bits % (1U << digits);
    double size = exponent == 0 ? std::ldexp(fraction, 1 - bias - digits)
                                : std::ldexp(fraction + (1U << digits), exponent - bias - digits);
    if (exponent == 2 * bias + 1) size = fraction == 0 ? HUGE_VAL : NAN;
    return bits >= 0x8000 ? -size : size;
}

template <class T>
std::vector<T> every_narrow_value() {
    return tabulate(1 << 16, [](std::size_t bits) { return T::from_bits(static_cast<std::uint16_t>(bits)); });
}

template <class T>
std::vector<std::uint16_t> bits_of_each(const std::vector<T>& items) {
    return tabulate(items.size(), [&](std::size_t i) { return items[i].bits; });
}

template <class T>
std::vector<T> rounded_each(const auto& numbers) {
    return {numbers.begin(), numbers.end()};
}

/// The numbers at, just under and just over each midpoint of two neighbours, and what they must round to.
template <class T, class Wide>
std::pair<std::vector<Wide>, std::vector<std::uint16_t>> rounding_cases() {
    std::vector<Wide> numbers{std::numeric_limits<Wide>::max(), -INFINITY, NAN};
    std::vector<std::uint16_t> bits{T::infinity_bits, T::infinity_bits | 0x8000, 0x7fff};
    for (unsigned low = 0; low < T::infinity_bits; ++low) {
        const unsigned spaced = low + 1 < T::infinity_bits ? low : low - 1;
        const double gap = value_of_bits<T>(spaced + 1) - value_of_bits<T>(spaced);
        const auto middle = static_cast<Wide>(value_of_bits<T>(low) + gap / 2);
        for (const auto& [number, wanted] : {std::pair{std::nextafter(middle, Wide{0}), low},
                                             {middle, low + low % 2},
                                             {std::nextafter(middle, Wide{INFINITY}), low + 1}}) {
            numbers.insert(numbers.end(), {number, -number});
            bits.push_back(static_cast<std::uint16_t>(wanted));
            bits.push_back(static_cast<std::uint16_t>(wanted | 0x8000));
        }
    }
    return {numbers, bits};
}

template <class T, class Wide>
void check_rounding() {
    const auto [numbers, bits] = rounding_cases<T, Wide>();
    BOOST_TEST(holds(bits_of_each(rounded_each<T>(numbers)), bits));
    const vex::vector<Wide> wide(make_queues(), numbers);
    const vex::vector<T> narrow = wide;
    BOOST_TEST(holds(bits_of_each(download(narrow)), bits));
}

struct narrow_sample {
    vex::float16 weight;
    int label;
};

} // namespace

VEX_STRUCT(narrow_sample, weight, label);

BOOST_AUTO_TEST_SUITE(narrow_reals)

BOOST_AUTO_TEST_CASE_TEMPLATE(every_value_widens_exactly, T, narrow_types) {
    const std::vector<T> host = every_narrow_value<T>();
    const vex::vector<T> narrow(make_queues(), host);
    const std::vector<float> wide = download(vex::vector<float>(narrow));
    std::size_t wrong = 0;
    for (const T item : host)
        for (const double found : {double{wide[item.bits]}, double{item}}) {
            const double wanted = value_of_bits<T>(item.bits);
            wrong += std::isnan(wanted) ? !std::isnan(found)
                                        : found != wanted || std::signbit(found) != std::signbit(wanted);
        }
    BOOST_TEST(wrong == 0U);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(floats_and_doubles_round_once_to_the_nearest, T, narrow_types) {
    check_rounding<T, float>();
    check_rounding<T, double>();
}

BOOST_AUTO_TEST_CASE(limits_are_those_of_the_formats) {
    using half = std::numeric_limits<vex::float16>;
    using brain = std::numeric_limits<vex::bfloat16>;
    static_assert(half::max() == 65504 && half::lowest() == -65504 && half::min() == 0x1p-14F);
    static_assert(half::epsilon() == 0x1p-10F && half::denorm_min() == 0x1p-24F && half::min_exponent == -13);
    static_assert(brain::max() == 0x1.fep127F && brain::epsilon() == 0x1p-7F && brain::digits == 8);
    BOOST_TEST((std::isnan(half::quiet_NaN()) && std::isinf(brain::infinity())));
}

BOOST_AUTO_TEST_CASE(expressions_are_computed_in_float) {
    VEX_FUNCTION(vex::float16, square, (vex::float16, v), return v * v;);
    const queue_list queues = make_queues(2);
    const vex::vector<vex::float16> x(queues, {300, -2, 0.5});
    const vex::vector<vex::bfloat16> y(queues, {1, 2, 3});
    static_assert(std::same_as<decltype(x * y)::value_type, float>);
    static_assert(std::same_as<decltype(x + 1.0)::value_type, double>);

    // The squares overflow a float16.
    vex::vector<vex::float16> z = sqrt(square(x)) + if_else(x < y, abs(-x), vex::float16(4)) + max(y, 2);
    z += y;
    BOOST_TEST(holds(z, {307, 8, 7}));
    BOOST_TEST(z[0] == 307.0F);
    z[1] = 1.5;

    std::ostringstream text;
    text << z;
    BOOST_TEST(mentions(text.str(), {"3.070000e+02  1.500000e+00"}));
}

BOOST_AUTO_TEST_CASE(updates_through_indices_reach_every_item) {
    const queue_list queues = make_queues();
    const vex::vector<int> places(queues, {2, 0, 2});
    vex::vector<vex::float16> x(queues, 3, 1.0F);
    vex::permutation(places)(x) += vex::vector<vex::float16>(queues, {1, 2, 4});
    BOOST_TEST(holds(x, {3, 1, 6}));
}

// Sums in 16 bits would stall at 2,048 or at 256.
BOOST_AUTO_TEST_CASE(sums_are_kept_in_float) {
    using T = vex::bfloat16;
    constexpr std::size_t size = 30'000;
    for (const queue_list& queues : {make_queues(1), make_queues(3)}) {
        const vex::vector<T> ones(queues, size, 1.0F);
        BOOST_TEST(vex::Reductor<T>(queues)(ones) == 30'000.0F);
        BOOST_TEST((vex::Reductor<T, vex::MAX>(queues)(ones) == 1.0F));

        vex::vector<T> sums;
        vex::exclusive_scan(ones, sums, 4);
        BOOST_TEST(holds(sums, tabulate(size, [](std::size_t i) { return T(i + 4); })));

        const vex::vector<int> keys = vex::element_index(0, size) / 10'000 + 0 * ones;
        vex::inclusive_scan_by_key(keys, ones, sums);
        BOOST_TEST(holds(sums, tabulate(size, [](std::size_t i) { return T(i % 10'000 + 1); })));

        vex::vector<int> found;
        vex::vector<T> totals;
        vex::reduce_by_key(keys, ones, found, totals);
        BOOST_TEST(holds(totals, std::vector<T>(3, 10'000)));
        vex::reduce_by_group(keys, ones, found, totals);
        BOOST_TEST(holds(totals, std::vector<T>(3, 10'000)));
        vex::segmented_reduce(ones, vex::vector<int>(queues, {0, 0, 1'000, 30'000}), totals, 8);
        BOOST_TEST(holds(totals, {8, 1'008, 29'008}));
    }
}

BOOST_AUTO_TEST_CASE(arrays_and_device_scalars_sum_them_in_float) {
    const queue_list queues = make_queues(2);
    vex::multi_array<vex::float16, 2> a(queues, vex::extents[5'000][2], 1.0F);
    BOOST_TEST(holds(vex::vector<float>(vex::reduce<vex::SUM>(a, 0)), {5'000, 5'000}));
    vex::device_scalar<vex::float16> total(queues);
    total = vex::reduce<vex::SUM>(a);
    BOOST_TEST(float{total.get()} == 10'000.0F);

    a = vex::inclusive_scan(a, 0);
    BOOST_TEST(a(4'999, 1) == 5'000.0F);
    a = vex::shifted(a, {0, 1}, vex::boundary::fill(0.5)) - vex::reduce<vex::MIN>(a, 0);
    BOOST_TEST((a(9, 0) == 9.0F && a(9, 1) == -0.5F));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(sorts_are_stable_and_put_nans_last, T, narrow_types) {
    std::vector<T> host = every_narrow_value<T>();
    std::ranges::shuffle(host, std::mt19937(7));
    for (const std::size_t size : {host.size(), std::size_t{300}}) {
        host.resize(size);
        vex::vector<T> keys(make_queues(), host);
        vex::sort(keys);
        std::vector<T> wanted = host;
        std::ranges::stable_sort(wanted,
                                 [](float a, float b) { return a < b || (std::isnan(b) && !std::isnan(a)); });
        BOOST_TEST(holds(bits_of_each(download(keys)), bits_of_each(wanted)));
    }
}

BOOST_AUTO_TEST_CASE(lambdas_structs_and_bins_take_them) {
    const queue_list queues = make_queues();
    vex::vector<vex::float16> x(queues, {-3, 2, 0.5, -1});
    const vex::float16 centre = 2;
    vex::sort(x, [centre](auto a, auto b) { return fabs(a - centre) < fabs(b - centre); });
    BOOST_TEST(holds(x, {2, 0.5, -1, -3}));
    vex::inclusive_scan(x, x, [](auto a, auto b) { return a * b; });
    BOOST_TEST(holds(x, {2, 1, -1, 3}));
    BOOST_TEST(vex::min_element(x) == 2U);

    vex::vector<int> counts(queues, 2);
    vex::histogram(x, -4, 4, counts);
    BOOST_TEST(holds(counts, {1, 3}));

    vex::vector<narrow_sample> samples(queues, {{1, 0}, {-2, 1}, {-1, 2}});
    vex::sort(samples);
    BOOST_TEST(download(samples).front().label == 1);
}

BOOST_AUTO_TEST_SUITE_END()
