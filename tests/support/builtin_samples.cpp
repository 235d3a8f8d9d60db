#include "support/builtin_samples.hpp"

#include "support/items.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numbers>

namespace test {

namespace {

using vex::detail::lane_t;

/// Collects calls on three vectors, and evaluates them many to a kernel: compiling is what takes the time.
template <class Item>
class sampler {
    using T = lane_t<Item>;

public:
    /// What a comparison gives if it holds.
    static constexpr int truth = vex::is_cl_vector<Item>::value ? -1 : 1;

    sampler(const vex::command_queue& queue, std::array<std::vector<T>, 3> arguments)
        : host_(std::move(arguments)), x_(upload(queue, 0)), y_(upload(queue, 1)), z_(upload(queue, 2)) {}

    /// `call` must take no scalars, since its term outlives it.
    template <class Call, class Reference>
    void add(const char* text, Call call, Reference reference) {
        values_.push_back(vex::detail::lower(call(x_, y_, z_)));
        samples_.push_back({text, {}, tabulate(host_[0].size(), [&](std::size_t i) {
                                return static_cast<T>(reference(host_[0][i], host_[1][i], host_[2][i]));
                            })});
    }

    std::vector<builtin_sample<T>> evaluate() {
        constexpr std::size_t per_kernel = 28;
        for (std::size_t first = 0; first < values_.size(); first += per_kernel)
            evaluate(first, std::min(per_kernel, values_.size() - first));
        return samples_;
    }

private:
    vex::vector<Item> upload(const vex::command_queue& queue, std::size_t argument) const {
        return vex::vector<T>({queue}, host_[argument]).template reinterpret<Item>();
    }

    void evaluate(std::size_t first, std::size_t count) {
        std::vector<vex::vector<Item>> results(count);
        std::vector<vex::detail::term> targets;
        std::vector<vex::detail::term> values;
        for (std::size_t k = 0; k < count; ++k) {
            targets.push_back(vex::detail::lower(vex::detail::as_node(results[k])));
            values.push_back(values_[first + k]);
        }
        vex::detail::assign(vex::detail::tuple_term(targets), vex::detail::tuple_term(values));

        for (std::size_t k = 0; k < count; ++k) {
            samples_[first + k].on_device.resize(host_[0].size());
            vex::copy(results[k].template reinterpret<T>(), samples_[first + k].on_device);
        }
    }

    std::array<std::vector<T>, 3> host_;
    const vex::vector<Item> x_;
    const vex::vector<Item> y_;
    const vex::vector<Item> z_;
    std::vector<vex::detail::term> values_;
    std::vector<builtin_sample<T>> samples_;
};

#define FUNCTION_OF_XYZ(result)                                                                          \
    []([[maybe_unused]] const auto& x, [[maybe_unused]] const auto& y, [[maybe_unused]] const auto& z) { \
        return result;                                                                                   \
    }
#define SAMPLE(call, reference) samples.add(#call, FUNCTION_OF_XYZ(vex::call), FUNCTION_OF_XYZ(reference))
#define SAMPLE_STANDARD(call) SAMPLE(call, std::call)
#define SAMPLE_TEST(call, reference) SAMPLE(call, (reference) ? sampler<T>::truth : 0)
#define SAMPLE_STANDARD_TEST(call) SAMPLE_TEST(call, std::call)

using std::numbers::pi;

/// x lies in (-1, 1), y in (1, 5), and z is any multiple of a quarter in [-8, 8].
template <class T>
std::array<std::vector<T>, 3> real_arguments() {
    const auto fractions = [](int low, int high, int denominator) {
        std::vector<T> items = random_between<T>(low, high, 300, static_cast<unsigned>(high));
        for (T& item : items)
            item /= static_cast<T>(denominator);
        return items;
    };
    return {fractions(-999, 999, 1000), fractions(1001, 4999, 1000), fractions(-32, 32, 4)};
}

template <class T>
void add_transcendentals(sampler<T>& samples) {
    SAMPLE_STANDARD(sin(z));
    SAMPLE_STANDARD(cos(z));
    SAMPLE_STANDARD(tan(x));
    SAMPLE_STANDARD(asin(x));
    SAMPLE_STANDARD(acos(x));
    SAMPLE_STANDARD(atan(z));
    SAMPLE_STANDARD(atan2(y, z));
    SAMPLE_STANDARD(sinh(z));
    SAMPLE_STANDARD(cosh(z));
    SAMPLE_STANDARD(tanh(z));
    SAMPLE_STANDARD(asinh(z));
    SAMPLE_STANDARD(acosh(y));
    SAMPLE_STANDARD(atanh(x));
    SAMPLE(sinpi(x), std::sin(pi * x));
    SAMPLE(cospi(x), std::cos(pi * x));
    SAMPLE(tanpi(x / (y + y + y)), std::tan(pi * (x / (y + y + y))));
    SAMPLE(asinpi(x), std::asin(x) / pi);
    SAMPLE(acospi(x), std::acos(x) / pi);
    SAMPLE(atanpi(z), std::atan(z) / pi);
    SAMPLE(atan2pi(y, z), std::atan2(y, z) / pi);
    SAMPLE(degrees(z), z * 180 / pi);
    SAMPLE(radians(z), z * pi / 180);
    SAMPLE_STANDARD(exp(z));
    SAMPLE_STANDARD(exp2(z));
    SAMPLE(exp10(z), std::pow(10, z));
    SAMPLE_STANDARD(expm1(x));
    SAMPLE_STANDARD(log(y));
    SAMPLE_STANDARD(log2(y));
    SAMPLE_STANDARD(log10(y));
    SAMPLE_STANDARD(log1p(x));
    SAMPLE_STANDARD(sqrt(y));
    SAMPLE(rsqrt(y), 1 / std::sqrt(y));
    SAMPLE_STANDARD(cbrt(z));
    SAMPLE_STANDARD(pow(y, z));
    SAMPLE(powr(y, z), std::pow(y, z));
    SAMPLE(pown(z, y), std::pow(z, std::trunc(y)));
    SAMPLE(rootn(z * z, y), std::pow(z * z, 1 / std::trunc(double{y})));
    SAMPLE(ldexp(x, z), std::ldexp(x, static_cast<int>(z)));
    SAMPLE_STANDARD(hypot(x, z));
    SAMPLE_STANDARD(erf(x));
    SAMPLE_STANDARD(erfc(x));
    SAMPLE_STANDARD(tgamma(y));
    SAMPLE_STANDARD(lgamma(y));
}

double smooth_step(double low, double high, double value) {
    const double t = std::clamp((value - low) / (high - low), 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

template <class T>
void add_arithmetic(sampler<T>& samples) {
    SAMPLE_STANDARD(ceil(z));
    SAMPLE_STANDARD(floor(z));
    SAMPLE_STANDARD(trunc(z));
    SAMPLE_STANDARD(round(z));
    SAMPLE_STANDARD(rint(z));
    SAMPLE_STANDARD(abs(z));
    SAMPLE_STANDARD(fabs(z));
    SAMPLE(sign(z), (z > 0) - (z < 0));
    SAMPLE_STANDARD(copysign(y, z));
    SAMPLE_STANDARD(fmin(x, z));
    SAMPLE_STANDARD(fmax(x, z));
    SAMPLE_STANDARD(min(x, z));
    SAMPLE_STANDARD(max(x, z));
    SAMPLE_STANDARD(clamp(z, x, y));
    SAMPLE_STANDARD(fdim(x, z));
    SAMPLE_STANDARD(fmod(z, y));
    SAMPLE_STANDARD(remainder(z, y));
    SAMPLE_STANDARD(fma(x, y, z));
    SAMPLE(mad(x, y, z), x * y + z);
    SAMPLE(mix(y, z, x * x), y + (z - y) * (x * x));
    SAMPLE(step(x, z), z < x ? 0 : 1);
    SAMPLE(smoothstep(x, y, z), smooth_step(x, y, z));
    SAMPLE_STANDARD(logb(y));
    SAMPLE_STANDARD(ilogb(y));
    SAMPLE(maxmag(x, z), std::abs(x) == std::abs(z) ? std::max(x, z) : std::abs(x) > std::abs(z) ? x : z);
    SAMPLE(minmag(x, z), std::abs(x) == std::abs(z) ? std::min(x, z) : std::abs(x) < std::abs(z) ? x : z);
    SAMPLE(select(x, y, z < x), z < x ? y : x);
    SAMPLE(bitselect(x, y, y - y), x);
}

// Where z is 0, z / z is NaN and y / z is infinite.
template <class T>
void add_tests(sampler<T>& samples) {
    SAMPLE_STANDARD_TEST(signbit(z));
    SAMPLE_STANDARD_TEST(isnan(z / z));
    SAMPLE_STANDARD_TEST(isinf(y / z));
    SAMPLE_STANDARD_TEST(isfinite(y / z));
    SAMPLE_STANDARD_TEST(isnormal(z));
    SAMPLE_STANDARD_TEST(isless(x, y / z));
    SAMPLE_TEST(islessequal(z, trunc(z)), z <= std::trunc(z));
    SAMPLE_STANDARD_TEST(isgreater(x, y / z));
    SAMPLE_TEST(isgreaterequal(z, trunc(z)), z >= std::trunc(z));
    SAMPLE_STANDARD_TEST(islessgreater(x, z / z));
    SAMPLE_STANDARD_TEST(isunordered(x, z / z));
    SAMPLE_TEST(isordered(x, z / z), z != 0);
    SAMPLE_TEST(isequal(z, trunc(z)), z == std::trunc(z));
    SAMPLE_TEST(isnotequal(z, trunc(z)), z != std::trunc(z));
    SAMPLE_TEST(isnan(nan(vex::cast<vex::detail::unsigned_t<T>>(y))), true);

    // One step is too small to see through a tolerance.
    SAMPLE_STANDARD_TEST(nextafter(y, z) > y);
}

__extension__ using wide = __int128;

template <class T>
T high_product(T a, T b) {
    __extension__ using product = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    return static_cast<T>(product{a} * product{b} >> 8 * sizeof(T));
}

/// a * b + c, or the nearest that a T holds.
template <class T>
T saturated(wide a, wide b, wide c) {
    wide sum = 0;
    if (__builtin_mul_overflow(a, b, &sum) || __builtin_add_overflow(sum, c, &sum))
        return std::numeric_limits<T>::max();
    return static_cast<T>(
        std::clamp<wide>(sum, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

template <class T>
auto bits_of(T value) {
    return static_cast<std::make_unsigned_t<T>>(value);
}

} // namespace

template <class T>
builtin_samples<T> sample_real_builtins(const vex::command_queue& queue) {
    sampler<T> samples(queue, real_arguments<lane_t<T>>());
    add_transcendentals(samples);
    add_arithmetic(samples);
    add_tests(samples);
    return samples.evaluate();
}

template <class T>
builtin_samples<T> sample_integer_builtins(const vex::command_queue& queue) {
    using lane = lane_t<T>;
    std::vector<lane> items = random_items<lane>(300, 1);
    items.insert(items.end(), {0, 1, static_cast<lane>(-1), std::numeric_limits<lane>::max()});
    std::vector<lane> lows = random_items<lane>(items.size(), 2);
    std::vector<lane> highs = random_items<lane>(items.size(), 3);
    for (std::size_t i = 0; i < items.size(); ++i)
        if (highs[i] < lows[i]) std::swap(lows[i], highs[i]);

    sampler<T> samples(queue, {items, lows, highs});
    SAMPLE_STANDARD(min(x, y));
    SAMPLE_STANDARD(max(x, y));
    SAMPLE_STANDARD(clamp(x, y, z));
    SAMPLE(abs(x), x > 0 ? x : -x);
    SAMPLE(abs_diff(x, y), x > y ? wide{x} - y : wide{y} - x);
    SAMPLE(popcount(x), std::popcount(bits_of(x)));
    SAMPLE(clz(x), std::countl_zero(bits_of(x)));
    SAMPLE(mul_hi(x, y), high_product(x, y));
    SAMPLE(mad_hi(x, y, z), wide{high_product(x, y)} + z);
    SAMPLE(rotate(x, y), std::rotl(bits_of(x), static_cast<int>(y & 63)));
    SAMPLE(hadd(x, y), (wide{x} + y) >> 1);
    SAMPLE(rhadd(x, y), (wide{x} + y + 1) >> 1);
    SAMPLE(add_sat(x, y), saturated<lane>(x, 1, y));
    SAMPLE(sub_sat(x, y), saturated<lane>(y, -1, x));
    SAMPLE(mad_sat(x, y, z), saturated<lane>(x, y, z));
    SAMPLE(mad_sat(x, clz(y), z), saturated<lane>(x, std::countl_zero(bits_of(y)), z));
    SAMPLE(bitselect(x, y, z), (x & ~z) | (y & z));
    return samples.evaluate();
}

template builtin_samples<float> sample_real_builtins<float>(const vex::command_queue&);
template builtin_samples<double> sample_real_builtins<double>(const vex::command_queue&);
template builtin_samples<cl_float4> sample_real_builtins<cl_float4>(const vex::command_queue&);
template builtin_samples<cl_double2> sample_real_builtins<cl_double2>(const vex::command_queue&);
template builtin_samples<std::int8_t> sample_integer_builtins<std::int8_t>(const vex::command_queue&);
template builtin_samples<std::uint8_t> sample_integer_builtins<std::uint8_t>(const vex::command_queue&);
template builtin_samples<std::int16_t> sample_integer_builtins<std::int16_t>(const vex::command_queue&);
template builtin_samples<std::uint16_t> sample_integer_builtins<std::uint16_t>(const vex::command_queue&);
template builtin_samples<std::int32_t> sample_integer_builtins<std::int32_t>(const vex::command_queue&);
template builtin_samples<std::uint32_t> sample_integer_builtins<std::uint32_t>(const vex::command_queue&);
template builtin_samples<std::int64_t> sample_integer_builtins<std::int64_t>(const vex::command_queue&);
template builtin_samples<std::uint64_t> sample_integer_builtins<std::uint64_t>(const vex::command_queue&);
template builtin_samples<cl_char16> sample_integer_builtins<cl_char16>(const vex::command_queue&);
template builtin_samples<cl_long2> sample_integer_builtins<cl_long2>(const vex::command_queue&);

} // namespace test
