#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexcl/detail/return_type.hpp>
#include <vexil/eval.hpp>
#include <vexil/vexil.hpp>

#include <boost/mpl/list.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>
#include <sstream>
#include <tuple>

using namespace test;

namespace {

struct particle {
    char kind;
    cl_double4 place;
    cl_short2 spin;
};
VEX_STRUCT(particle, kind, place, spin);

/// Named like a built-in.
struct length {
    float metres;
};
VEX_STRUCT(length, metres);

/// Looks like std::complex, but is a double2 on the device, and has no operators on the host.
template <class T>
struct phasor {
    T parts[2];
    T real() const { return parts[0]; }
    T imag() const { return parts[1]; }
};

} // namespace

template <class T>
struct vex::type_name_impl<phasor<T>> : type_name_impl<typename cl_vector_of<T, 2>::type> {};

template <class T>
struct vex::cl_scalar_of<phasor<T>> : std::type_identity<T> {};

namespace {

template <class T>
using lane_of = typename vex::cl_scalar_of<T>::type;

template <class T>
std::vector<lane_of<T>> lanes(const vex::vector<T>& items) {
    return download(items.template reinterpret<lane_of<T>>());
}

template <class T>
vex::vector<T> from_lanes(const std::vector<lane_of<T>>& all, const queue_list& queues = make_queues()) {
    std::vector<T> items(all.size() * sizeof(lane_of<T>) / sizeof(T));
    std::memcpy(items.data(), all.data(), all.size() * sizeof(lane_of<T>));
    return {queues, items};
}

/// Lane k is `wanted(k)`, to within `tolerance`.
template <class T, class Wanted>
verdict has_lanes(const vex::vector<T>& items, Wanted wanted, double tolerance = 0) {
    const auto found = lanes(items);
    if (found.empty()) return failure("there are no items");
    for (std::size_t k = 0; k < found.size(); ++k) {
        const auto expected = static_cast<double>(static_cast<lane_of<T>>(wanted(k)));
        if (!(std::abs(static_cast<double>(found[k]) - expected) <= tolerance))
            return failure("lane ", k, " is ", +found[k], ", not ", expected);
    }
    return true;
}

template <class T>
void check_primitives_on(const queue_list& queues) {
    constexpr std::size_t width = vex::cl_vector_length<T>::value;
    constexpr std::size_t size = 5003;
    const auto a = random_between<lane_of<T>>(0, 9, size * width, 4);
    std::vector<lane_of<T>> sums = a;
    for (std::size_t k = width; k < sums.size(); ++k)
        sums[k] += sums[k - width];

    vex::vector<T> x = from_lanes<T>(a, queues);
    const T total = vex::Reductor<T>(queues)(x);
    BOOST_TEST(std::equal(total.s, total.s + width, sums.end() - width));

    vex::vector<T> scanned(queues, size);
    vex::inclusive_scan(x, scanned);
    BOOST_TEST(holds(lanes(scanned), sums));

    vex::vector<int> keys(queues, tabulate(size, [](std::size_t i) { return -static_cast<int>(i); }));
    vex::sort_by_key(keys, x);
    BOOST_TEST(has_lanes(x, [&](auto k) { return a[(size - 1 - k / width) * width + k % width]; }));
}

template <class Wanted, class E>
constexpr bool returns(const E&) {
    return std::is_same_v<Wanted, typename vex::detail::return_type<E>::type>;
}

template <class T>
std::string printed(const T& value) {
    std::ostringstream text;
    text << value;
    return text.str();
}

static_assert(std::is_same_v<vex::cl_vector_of<float, 4>::type, cl_float4> &&
              std::is_same_v<vex::cl_vector_of<char, 16>::type, cl_char16> &&
              std::is_same_v<vex::cl_vector_of<int, 1>::type, int> &&
              std::is_same_v<lane_of<cl_ulong8>, cl_ulong>);
static_assert(vex::cl_vector_length<cl_short8>::value == 8 && vex::cl_vector_length<double>::value == 1);
static_assert(vex::is_cl_native<cl_int2>::value && vex::is_cl_vector<cl_int2>::value &&
              !vex::is_cl_scalar<cl_int2>::value && vex::is_cl_scalar<int>::value &&
              !vex::is_cl_vector<int>::value);

template <class A, class B>
concept can_multiply = requires(vex::vector<A> a, vex::vector<B> b) { a* b; };
static_assert(can_multiply<cl_float4, cl_int4> && !can_multiply<cl_float4, cl_float2>);
static_assert(!std::is_assignable_v<vex::vector<float>&, cl_float2> &&
              std::is_assignable_v<vex::vector<cl_float2>&, int>);

template <class Items>
concept can_count_in = requires(Items items) { vex::atomic_add(&items, 1); };
static_assert(can_count_in<vex::vector<int>&> && !can_count_in<const vex::vector<int>&> &&
              !can_count_in<vex::vector<short>&>);

struct with_constants {
    VEX_CONSTANT(answer, 42);
};

} // namespace

BOOST_AUTO_TEST_SUITE(types)

BOOST_AUTO_TEST_CASE(vector_types_work_on_the_host) {
    cl_int2 pair{{6, -8}};
    pair += pair.s[0];
    BOOST_TEST(printed(-pair * 2 - 24 / pair + pair / pair) == "(int2)(-25,17)");
    BOOST_TEST(printed(vex::cl_convert<cl_char2>(cl_double2{{1.5, -2.5}})) == "(char2)(1,-2)");
    BOOST_TEST(vex::type_name<cl_uchar16>() == "uchar16");

    const auto items = from_lanes<cl_float2>({1, 2, 3, 4});
    BOOST_TEST(printed(items[1]) == "(float2)(3,4)");
    BOOST_TEST(printed(-items[0] + items[1] * items[1] + 2 * items[0]) == "(float2)(10,18)");
    BOOST_TEST(mentions(printed(items), {"0: (float2)(1.000000e+00,2.000000e+00) (float2)(3"}));
}

BOOST_AUTO_TEST_CASE(expressions_have_vexcls_types) {
    vex::vector<double> x;
    vex::vector<char> c;
    vex::vector<cl_float2> v;
    BOOST_TEST((returns<int>(5) && returns<double>(x) && returns<std::size_t>(vex::element_index())));
    BOOST_TEST((returns<cl_long>(x < c) && returns<cl_long>(!x) && returns<cl_long>((x && c) + 1)));
    BOOST_TEST((returns<char>(c + c) && returns<char>(-c) && returns<double>(cos(x) - sin(c))));
    BOOST_TEST((returns<cl_double2>(x * v) && returns<cl_long2>(v == v) && returns<float>(dot(v, v))));
    BOOST_TEST((returns<int>(if_else(x < 0, 1, c)) && returns<double>(*if_else(x < 0, &x, &x))));
}

BOOST_AUTO_TEST_CASE(operators_work_lane_by_lane) {
    const auto a = random_between<float>(-50, 50, 4004, 1);
    const auto b = random_between<int>(1, 40, 4004, 2);
    const auto s = random_between<short>(-3, 3, 1001, 3);
    const auto x = from_lanes<cl_float4>(a);
    const auto n = from_lanes<cl_int4>(b);
    const auto scale = from_lanes<short>(s);
    const cl_float4 offset{{1, 2, 3, 4}};

    vex::vector<cl_float4> sum, filled, chosen, picked;
    vex::vector<cl_double4> precise;
    vex::vector<cl_int4> mask, bits;
    vex::vector<cl_uchar4> narrow;
    vex::tie(sum, filled, chosen, picked) = std::make_tuple(
        0.5 * x - n * scale + offset, scale, if_else(scale > 0, -x, 7), if_else(x < n, 0.5, max(x, 20)));
    vex::tie(precise, mask, bits, narrow) =
        std::make_tuple(1.0 / vex::cast<cl_double4>(n), (x >= 0 && n != 3) || !x,
                        ((~n % 7 ^ 1 << n % 8) >> 1) + (as_int4(x) < 0), convert_uchar4(n * 9));

    BOOST_TEST(has_lanes(sum, [&](auto k) { return 0.5 * a[k] - b[k] * s[k / 4] + offset.s[k % 4]; }));
    BOOST_TEST(has_lanes(filled, [&](auto k) { return s[k / 4]; }));
    BOOST_TEST(has_lanes(chosen, [&](auto k) { return s[k / 4] > 0 ? -a[k] : 7; }));
    BOOST_TEST(has_lanes(picked, [&](auto k) { return a[k] < b[k] ? 0.5F : std::max(a[k], 20.F); }));
    BOOST_TEST(has_lanes(precise, [&](auto k) { return 1.0 / b[k]; }));
    BOOST_TEST(has_lanes(mask, [&](auto k) { return -int{(a[k] >= 0 && b[k] != 3) || a[k] == 0}; }));
    BOOST_TEST(has_lanes(bits, [&](auto k) { return ((~b[k] % 7 ^ 1 << b[k] % 8) >> 1) - (a[k] < 0); }));
    BOOST_TEST(has_lanes(narrow, [&](auto k) { return b[k] * 9; }));
}

BOOST_AUTO_TEST_CASE(builtins_work_across_lanes) {
    const auto p = from_lanes<cl_float4>({3, 0, 4, 0});
    const auto picks = from_lanes<cl_uint2>({6, 8});
    const auto n = from_lanes<cl_short2>({-2, 5});
    const cl_float4 q{{1, 2, 3, 0}};

    vex::vector<float> product, size, gap;
    vex::vector<cl_float4> normal, unit;
    vex::vector<cl_float2> shuffled;
    vex::vector<cl_int2> joined, words;
    vex::vector<int> signs;
    vex::tie(product, size, gap, normal, unit, shuffled, joined, words, signs) =
        std::tie(dot(p, q), vex::length(p) + fast_length(-2 * dot(p, q)), distance(p, 0), cross(p, q),
                 normalize(p), shuffle(p, picks) + shuffle2(p, q, picks), upsample(n, picks),
                 mad24(n, n, mul24(n, 3)), any(n) + 2 * all(n) + 4 * all(n < 9));

    const auto near = [](const auto& items, std::vector<double> wanted) {
        return has_lanes(items, [&](auto k) { return wanted.at(k); }, 1e-5);
    };
    BOOST_TEST(near(product, {15}));
    BOOST_TEST(near(size, {35}));
    BOOST_TEST(near(gap, {5}));
    BOOST_TEST(near(normal, {-8, -5, 6, 0}));
    BOOST_TEST(near(unit, {0.6, 0, 0.8, 0}));
    BOOST_TEST(near(shuffled, {7, 6}));
    BOOST_TEST(near(joined, {-2 * 65536 + 6, 5 * 65536 + 8}));
    BOOST_TEST(near(words, {-2, 40}));
    BOOST_TEST(near(signs, {5}));
}

using output_types = boost::mpl::list<double, cl_float4>;

BOOST_AUTO_TEST_CASE_TEMPLATE(builtins_store_through_pointers, T, output_types) {
    using ints = typename vex::cl_vector_of<int, vex::cl_vector_length<T>::value>::type;
    const std::vector<lane_of<T>> a{-2.25, -1.5, -0.75, 0.125, 1.5, 2.75, 3.25, 7.5};
    const auto x = from_lanes<T>(a);
    vex::vector<T> floors = x, wholes = x, cosines = x, fractions, parts, sines, mantissas, logs, rests;
    vex::vector<ints> exponents(x.queue_list(), x.size()), signs = exponents, quotients = exponents;
    vex::tie(fractions, parts, sines, mantissas, logs, rests) =
        std::tie(fract(x, &floors), modf(x, &wholes), sincos(x, &cosines), frexp(x, &exponents),
                 lgamma_r(x, &signs), remquo(x, 2, &quotients));

    BOOST_TEST(has_lanes(floors, [&](auto k) { return std::floor(a[k]); }));
    BOOST_TEST(has_lanes(fractions, [&](auto k) { return a[k] - std::floor(a[k]); }));
    BOOST_TEST(has_lanes(wholes, [&](auto k) { return std::trunc(a[k]); }));
    BOOST_TEST(has_lanes(parts, [&](auto k) { return a[k] - std::trunc(a[k]); }));
    BOOST_TEST(has_lanes(sines, [&](auto k) { return std::sin(a[k]); }, 1e-6));
    BOOST_TEST(has_lanes(cosines, [&](auto k) { return std::cos(a[k]); }, 1e-6));
    BOOST_TEST(has_lanes(exponents, [&](auto k) { return std::ilogb(a[k]) + 1; }));
    BOOST_TEST(has_lanes(mantissas, [&](auto k) { return std::ldexp(a[k], -std::ilogb(a[k]) - 1); }));
    BOOST_TEST(has_lanes(logs, [&](auto k) { return std::log(std::abs(std::tgamma(a[k]))); }, 1e-5));
    BOOST_TEST(has_lanes(signs, [&](auto k) { return std::tgamma(a[k]) < 0 ? -1 : 1; }));
    BOOST_TEST(has_lanes(rests, [&](auto k) { return std::remainder(a[k], 2); }));
    BOOST_TEST(has_lanes(quotients, [&](auto k) { return std::rint(a[k] / 2); }));
}

BOOST_AUTO_TEST_CASE(function_bodies_use_vector_types) {
    VEX_FUNCTION_S(cl_double16, spread, (particle, p)(cl_double2, shift), R"(
        typedef double4 quad;
        const double8 eight = (double8)(p.place, (quad)(shift, p.spin.s0, p.spin.y));
        const double4 listed = {p.kind, 2, 3, 4};
        double16 result = 0;
        result.lo = eight * 2;
        result.hi.hi += fmax(listed, 3.0);
        result.s8 = dot(shift, (double2)(1) * make_double2(1, 1));
        result.s9 = eight.s7;
        return result;)");
    VEX_FUNCTION(length, measure, (cl_float2, side), length found = {side.x}; return found;);
    const vex::vector<particle> particles(make_queues(), {{9, {{1, 2, 3, 4}}, {{7, 8}}}});

    vex::vector<cl_double16> result;
    vex::vector<length> lengths;
    vex::tie(result, lengths) =
        std::tie(spread(particles, cl_int2{{5, 6}}), measure(vex::length(vex::element_index() - 3.0F)));
    BOOST_TEST(holds(lanes(result), {2, 4, 6, 8, 10, 12, 14, 16, 11, 8, 0, 0, 9, 3, 3, 4}));
    BOOST_TEST(download(lengths).at(0).metres == 3);
}

BOOST_AUTO_TEST_CASE(sixteen_floats_and_a_float_of_sixteen_bits_share_a_kernel) {
    const queue_list queues = make_queues();
    vex::vector<cl_float16> wide(queues, 1);
    vex::vector<vex::float16> narrow(queues, 1, 1.5F);
    wide = 2;
    vex::tie(wide, narrow) = std::tie(wide * narrow, narrow + 1);
    BOOST_TEST(holds(lanes(wide), std::vector(16, 3.0F)));
    BOOST_TEST(static_cast<float>(download(narrow).at(0)) == 2.5F);
}

BOOST_AUTO_TEST_CASE(every_vector_type_has_a_name_of_its_own) {
    static const std::string text = [] {
        std::string sum = "return 0";
        for (const char* lane :
             {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"})
            for (const char* count : {"2", "4", "8", "16"})
                sum += std::string(" + ((") + lane + count + ")(x)).s1";
        return sum + ";";
    }();
    VEX_FUNCTION_S(double, forty_times, (int, x), text);
    BOOST_TEST(holds(vex::vector<double>(forty_times(vex::vector<int>(make_queues(), {3}))), {120}));
}

BOOST_AUTO_TEST_CASE(primitives_take_vector_types) {
    check_primitives_on<cl_float4>(make_queues());
}

using counter_types = boost::mpl::list<cl_uint, cl_long>;

BOOST_AUTO_TEST_CASE_TEMPLATE(atomics_lose_no_update, T, counter_types) {
    constexpr int size = 4000;
    const queue_list queues = make_queues();
    const auto index = vex::element_index(0, size);
    vex::vector<T> cells(queues, std::vector<T>{0, 9000, 0, 9000, 9000, 0, 0xfff, 0, 0, 5, 5});
    const auto cell = [&](int n) { return &vex::permutation(index * 0 + n)(cells); };

    vex::vector<T> tickets;
    vex::vector<int> unused(queues, size);
    vex::tie(tickets, unused) =
        std::tie(atomic_inc(cell(0)), atomic_dec(cell(1)) ^ atomicAdd(cell(2), 3) ^ atomic_sub(cell(3), 2) ^
                                          atomic_min(cell(4), index + 7) ^ atomicMax(cell(5), index) ^
                                          atomic_and(cell(6), ~(1 << index % 8)) ^ atomic_or(cell(7), index) ^
                                          atomicXor(cell(8), index + 1) ^ atomic_xchg(cell(9), 6) ^
                                          atomicCAS(cell(10), 5, 8));
    BOOST_TEST(
        holds(cells, {size, 9000 - size, 3 * size, 9000 - 2 * size, 7, size - 1, 0xf00, 4095, size, 6, 8}));

    std::vector<T> taken = download(tickets);
    std::ranges::sort(taken);
    BOOST_TEST(holds(taken, tabulate(size, [](std::size_t i) { return static_cast<T>(i); })));
}

BOOST_AUTO_TEST_CASE(atomics_take_reals_and_limits) {
    const queue_list queues = make_queues();
    const auto index = vex::element_index(0, 3003);
    vex::vector<float> floats(queues, {1, 1, 1, 1, 1});
    vex::vector<double> doubles(queues, {1, 1, 1, 1, 1});
    vex::vector<cl_uint> rings(queues, std::vector<cl_uint>{0, 0});
    const auto update = [&](auto& cells) {
        const auto first = vex::raw_pointer(cells);
        return atomic_add(first, 0.5) + atomicSub(first + 1, index % 2) +
               atomic_min(first + 2, -1.0 * index) + atomic_max(first + 3, index) +
               atomicExch(first + 4, 2.5);
    };
    vex::eval(update(floats) + update(doubles) + atomicInc(vex::raw_pointer(rings), 9) +
                  atomicDec(vex::raw_pointer(rings) + 1, 9),
              queues, {0, 3003});
    BOOST_TEST(holds(floats, {1502.5, -1500, -3002, 3002, 2.5}));
    BOOST_TEST(holds(doubles, {1502.5, -1500, -3002, 3002, 2.5}));
    BOOST_TEST(holds(rings, {3, 7}));
}

BOOST_AUTO_TEST_CASE(a_named_type_leaves_its_operators_to_the_device) {
    const auto z = from_lanes<phasor<double>>({3, -4, 5, 12});
    vex::vector<phasor<double>> sum;
    vex::vector<double> sizes;
    vex::tie(sum, sizes) = std::tie(2 * z * z - abs(-z), vex::length(z));
    BOOST_TEST(holds(lanes(sum), {15, 28, 45, 276}));
    BOOST_TEST(has_lanes(sizes, [](auto k) { return k == 0 ? 5 : 13; }, 1e-14));
}

BOOST_AUTO_TEST_CASE(constants_take_any_literal) {
    VEX_CONSTANT(third, 1.0L / 3);
    VEX_CONSTANT(letter, 'a');
    VEX_CONSTANT(pair, cl_int2{{1, -1}});
    const with_constants holder;
    const vex::vector<int> x(make_queues(), std::vector<int>{7});

    vex::vector<double> reals;
    vex::vector<cl_int2> pairs;
    vex::tie(reals, pairs) =
        std::tie(third() * x + vex::constants::root_two(),
                 pair() * (holder.answer() + letter() + x / std::integral_constant<int, -2>()));
    BOOST_TEST(has_lanes(reals, [](auto) { return 7.0 / 3 + std::numbers::sqrt2; }, 1e-15));
    BOOST_TEST(holds(lanes(pairs), {136, -136}));
    BOOST_TEST(double{vex::constants::euler} == std::numbers::egamma);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(wide_types, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(every_width_works_under_every_schedule) {
    for_each_layout(tuned_shapes(), check_primitives_on<cl_uchar2>);
    for_each_plan(tuned_shapes(), check_primitives_on<cl_double16>);
}

BOOST_AUTO_TEST_SUITE_END()
