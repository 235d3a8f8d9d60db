#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/complex.hpp>
#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <algorithm>
#include <complex>
#include <limits>
#include <numeric>
#include <random>
#include <sstream>
#include <tuple>

using namespace test;

namespace {

using part_types = boost::mpl::list<float, double>;
using exact = std::complex<long double>;

/// The parts are multiples of a quarter, up to `most` quarters.
template <class T>
std::vector<std::complex<T>> random_complex(int most, std::size_t size, unsigned seed) {
    const std::vector<T> parts = random_between<T>(-most, most, 2 * size, seed);
    return tabulate(size,
                    [&](std::size_t i) { return std::complex<T>(parts[2 * i] / 4, parts[2 * i + 1] / 4); });
}

/// Item i is `wanted(i)`, to within 64 roundings of its size, or of `least_size`.
template <class Item, class Wanted>
verdict is_near(const vex::vector<Item>& items, Wanted wanted, long double least_size = 1) {
    const std::vector<Item> found = download(items);
    if (found.empty()) return failure("there are no items");
    constexpr long double tolerance = 64 * std::numeric_limits<decltype(std::abs(Item()))>::epsilon();
    for (std::size_t i = 0; i < found.size(); ++i) {
        const exact expected = wanted(i);
        if (!(std::abs(exact(found[i]) - expected) <= tolerance * std::max(least_size, std::abs(expected))))
            return failure("item ", i, " is ", found[i], ", not ", expected);
    }
    return true;
}

/// Numbers of any size, with parts of like and of unlike size; near 1; and where exp and cosh overflow.
template <class T>
std::vector<std::complex<T>> of_all_sizes(unsigned seed) {
    using limits = std::numeric_limits<T>;
    std::mt19937 engine(seed);
    const auto near = [&](int exponent) {
        const T size = std::uniform_real_distribution<T>(1, 2)(engine);
        return std::ldexp(engine() % 2 == 0 ? size : -size, exponent);
    };
    const auto below = [&](int count) { return static_cast<int>(engine() % static_cast<unsigned>(count)); };

    std::vector<std::complex<T>> numbers;
    constexpr int least = limits::min_exponent - limits::digits;
    constexpr int exponents = limits::max_exponent - least;
    for (int round = 0; round < 2 * 2100; ++round) {
        const int exponent = least + round % exponents;
        const T threshold = std::log(limits::max()) + near(0) / 2 + near(0) / 2;
        numbers.insert(numbers.end(), {{near(exponent), near(std::max(least, exponent - below(3)))},
                                       {near(exponent), near(least + below(exponents))},
                                       {near(below(14) - 4), near(exponent)},
                                       {near(exponent), near(below(14) - 4)},
                                       {1 + near(-2 - below(limits::digits)), near(-below(limits::digits))},
                                       {round % 2 == 0 ? threshold : -threshold, near(below(3) - 1)},
                                       {near(below(3) - 1), round % 2 == 0 ? threshold : -threshold},
                                       {near(exponent), 0}});
    }
    std::ranges::shuffle(numbers, engine);
    return numbers;
}

/// Each part is within a few roundings of the modulus. It is infinite if, and only if, it is about too large.
template <class T, class Wanted>
verdict is_accurate(const vex::vector<std::complex<T>>& items, Wanted wanted) {
    using limits = std::numeric_limits<T>;
    const std::vector<std::complex<T>> found = download(items);
    if (found.empty()) return failure("there are no items");
    for (std::size_t i = 0; i < found.size(); ++i) {
        const exact expected = wanted(i);
        const long double allowed = 8 * (limits::epsilon() * std::abs(expected) + limits::denorm_min());
        const auto agrees = [&](long double part, long double right) {
            if (std::isinf(right)) return part == right;
            return std::isinf(part) ? (part > 0 ? right : -right) + allowed > limits::max()
                                    : std::abs(part - right) <= allowed;
        };
        if (!agrees(found[i].real(), expected.real()) || !agrees(found[i].imag(), expected.imag()))
            return failure("item ", i, " is ", found[i], ", not ", expected);
    }
    return true;
}

using complexes = vex::vector<std::complex<double>>;

template <class A, class B>
concept can_order = requires(A a, B b) { a < b; };
static_assert(!can_order<complexes, complexes> && !std::is_assignable_v<vex::vector<double>&, complexes>);

} // namespace

BOOST_AUTO_TEST_SUITE(complex)

BOOST_AUTO_TEST_CASE_TEMPLATE(arithmetic_agrees_with_the_host, T, part_types) {
    using item = std::complex<T>;
    using other = std::complex<std::conditional_t<std::is_same_v<T, float>, double, float>>;
    const queue_list queues = make_queues();
    const auto a = random_complex<T>(3, 1001, 1);
    const auto b = random_complex<T>(3, 1001, 2);
    const auto c = random_between<int>(1, 5, 1001, 3);
    const vex::vector<item> z(queues, a);
    const vex::vector<item> w(queues, b);
    const vex::vector<int> n(queues, c);
    const auto za = [&](std::size_t i) { return exact(a[i]); };
    const auto wb = [&](std::size_t i) { return exact(b[i]); };
    const auto nc = [&](std::size_t i) { return static_cast<long double>(c[i]); };

    vex::vector<item> both, right, left, real_only, mixed;
    vex::vector<other> converted;
    vex::vector<T> equal;
    vex::tie(both, right, left, real_only, mixed, converted, equal) =
        std::make_tuple(z * w - z / (w + item(2, 1)), (z + n) * 2 - (-w - n) / n, n + T{2} * z + n / (n - w),
                        n, if_else(n > 2, z * other(0, 1), 0.5), z, (z == w) + 2 * (z != 0));

    BOOST_TEST(is_near(both, [&](auto i) { return za(i) * wb(i) - za(i) / (wb(i) + exact(2, 1)); }));
    BOOST_TEST(is_near(right, [&](auto i) { return (za(i) + nc(i)) * 2.0L + (wb(i) + nc(i)) / nc(i); }));
    BOOST_TEST(is_near(left, [&](auto i) { return nc(i) + 2.0L * za(i) + nc(i) / (nc(i) - wb(i)); }));
    BOOST_TEST(is_near(real_only, nc));
    BOOST_TEST(is_near(mixed, [&](auto i) { return c[i] > 2 ? za(i) * exact(0, 1) : 0.5L; }));
    BOOST_TEST(is_near(converted, za));
    BOOST_TEST(is_near(equal, [&](auto i) { return (a[i] == b[i]) + 2.0L * (a[i] != item()); }));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(functions_agree_with_the_host, T, part_types) {
    using item = std::complex<T>;
    VEX_FUNCTION(item, flip, (item, z), const double x = z.x; z.x = z.y; z.y = x; return z;);
    auto a = random_complex<T>(8, 1001, 4);
    a[0] = 0;
    const vex::vector<item> z(make_queues(), a);
    const auto za = [&](std::size_t i) { return exact(a[i]); };

    vex::vector<item> parts, rebuilt, roots, logs, waves, powers, flipped;
    vex::vector<T> sizes;
    vex::tie(parts, rebuilt, roots, logs, waves, powers, flipped, sizes) =
        std::tie(make_complex(imag(z), real(z)) + conj(z), polar(abs(z), arg(z)), sqrt(z),
                 exp(z) + log(z + 3), sin(z) + 2 * cos(z) + sinh(z) / 4 - cosh(z) / 8,
                 pow(z, 3) + pow(2, z) + pow(z, item(2, 0.5)), flip(z), max(norm(z), norm(z)));

    BOOST_TEST(is_near(parts, [&](auto i) { return exact(a[i].imag(), a[i].real()) + conj(za(i)); }));
    BOOST_TEST(is_near(rebuilt, za));
    BOOST_TEST(is_near(roots, [&](auto i) { return sqrt(za(i)); }));
    BOOST_TEST(is_near(logs, [&](auto i) { return exp(za(i)) + log(za(i) + 3.0L); }));
    BOOST_TEST(is_near(waves, [&](auto i) {
        return sin(za(i)) + 2.0L * cos(za(i)) + sinh(za(i)) / 4.0L - cosh(za(i)) / 8.0L;
    }));
    BOOST_TEST(is_near(
        powers, [&](auto i) { return pow(za(i), 3) + pow(2.0L, za(i)) + pow(za(i), exact(2, 0.5)); }, 8));
    BOOST_TEST(is_near(flipped, [&](auto i) { return exact(a[i].imag(), a[i].real()); }));
    BOOST_TEST(is_near(sizes, [&](auto i) { return norm(za(i)); }));
}

BOOST_AUTO_TEST_CASE_TEMPLATE(functions_are_accurate_over_all_exponents, T, part_types) {
    using item = std::complex<T>;
    const std::vector<item> a = of_all_sizes<T>(6);
    const std::vector<item> b = of_all_sizes<T>(7);
    const std::vector<T> parts = random_between<T>(-2000, 2000, 2 * a.size(), 8);
    const auto c = tabulate(a.size(), [&](std::size_t i) {
        return item(parts[2 * i] / 1000, i % 2 == 0 ? 0 : parts[2 * i + 1] / 1000);
    });
    const vex::vector<item> z(make_queues(), a);
    const vex::vector<item> w(z.queue_list(), b);
    const vex::vector<item> p(z.queue_list(), c);
    const auto za = [&](std::size_t i) { return exact(a[i]); };

    vex::vector<item> quotients, roots, logs, exps, sines, cosines, sinhs, coshs, powers, polars;
    vex::tie(quotients, roots, logs, exps, sines, cosines, sinhs, coshs, powers, polars) =
        std::tie(z / w, sqrt(z), log(z), exp(z), sin(z), cos(z), sinh(z), cosh(z), pow(z, p),
                 make_complex(abs(z), arg(z)));
    BOOST_TEST(is_accurate(quotients, [&](auto i) { return za(i) / exact(b[i]); }));
    BOOST_TEST(is_accurate(roots, [&](auto i) { return sqrt(za(i)); }));
    BOOST_TEST(is_accurate(logs, [&](auto i) { return log(za(i)); }));
    BOOST_TEST(is_accurate(exps, [&](auto i) { return exp(za(i)); }));
    BOOST_TEST(is_accurate(sines, [&](auto i) { return sin(za(i)); }));
    BOOST_TEST(is_accurate(cosines, [&](auto i) { return cos(za(i)); }));
    BOOST_TEST(is_accurate(sinhs, [&](auto i) { return sinh(za(i)); }));
    BOOST_TEST(is_accurate(coshs, [&](auto i) { return cosh(za(i)); }));
    BOOST_TEST(is_accurate(powers, [&](auto i) { return exp(exact(c[i]) * log(za(i))); }));
    BOOST_TEST(is_accurate(polars, [&](auto i) { return exact(abs(za(i)), arg(za(i))); }));
}

BOOST_AUTO_TEST_CASE(primitives_take_complex_items) {
    using item = std::complex<double>;
    const queue_list queues = make_queues();
    const auto a = random_complex<double>(9, 5003, 5);
    const complexes z(queues, a);
    std::vector<item> sums(a.size());
    std::inclusive_scan(a.begin(), a.end(), sums.begin());

    BOOST_TEST(vex::Reductor<item>(queues)(z) == sums.back());

    complexes scanned(queues, a.size());
    vex::inclusive_scan(z, scanned);
    BOOST_TEST(holds(scanned, sums));

    const std::vector<item> turns{{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    scanned = item(0, 1);
    vex::exclusive_scan(scanned, scanned, item(1), vex::multiplies<item>());
    BOOST_TEST(holds(scanned, tabulate(a.size(), [&](std::size_t i) { return turns[i % 4]; })));

    const vex::vector<int> keys(queues, tabulate(a.size(), [](std::size_t i) { return int{i >= 1000}; }));
    vex::vector<int> run_keys;
    complexes totals;
    vex::reduce_by_key(keys, z, run_keys, totals);
    BOOST_TEST(holds(totals, {sums[999], sums.back() - sums[999]}));

    std::ostringstream text;
    text << complexes(queues, {{1, 2}, {3, 4}});
    BOOST_TEST(mentions(text.str(), {"0: (1.000000e+00,2.000000e+00) (3.0"}));
}

BOOST_AUTO_TEST_SUITE_END()
