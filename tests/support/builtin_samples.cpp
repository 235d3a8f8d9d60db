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

/// Collects calls on three vectors, and evaluates them many to a kernel: compiling is what takes the time.
template <class T>
class sampler {
public:
    sampler(const vex::command_queue& queue, std::array<std::vector<T>, 3> arguments)
        : host_(std::move(arguments)), x_({queue}, host_[0]), y_({queue}, host_[1]), z_({queue}, host_[2]) {}

    /// `call` must take no scalars, since its term outlives it.
    template <class Call, class Reference>
    void add(const char* text, Call call, Reference reference) {
        values_.push_back(vex::detail::lower(call(x_, y_, z_)));
        samples_.push_back({text, {}, tabulate(x_.size(), [&](std::size_t i) {
                                return static_cast<T>(reference(host_[0][i], host_[1][i], host_[2][i]));
                            })});
    }

    std::vector<builtin_sample<T>> evaluate() {
        constexpr std::size_t per_kernel = 25;
        for (std::size_t first = 0; first < values_.size(); first += per_kernel)
            evaluate(first, std::min(per_kernel, values_.size() - first));
        return samples_;
    }

private:
    void evaluate(std::size_t first, std::size_t count) {
        std::vector<vex::vector<T>> results(count);
        std::vector<vex::detail::term> targets;
        std::vector<vex::detail::term> values;
        for (std::size_t k = 0; k < count; ++k) {
            targets.push_back(vex::detail::lower(vex::detail::as_node(results[k])));
            values.push_back(values_[first + k]);
        }
        vex::detail::assign(vex::detail::tuple_term(targets), vex::detail::tuple_term(values));

        for (std::size_t k = 0; k < count; ++k) {
            samples_[first + k].on_device.resize(results[k].size());
            vex::copy(results[k], samples_[first + k].on_device);
        }
    }

    std::array<std::vector<T>, 3> host_;
    const vex::vector<T> x_;
    const vex::vector<T> y_;
    const vex::vector<T> z_;
    std::vector<vex::detail::term> values_;
    std::vector<builtin_sample<T>> samples_;
};

#define FUNCTION_OF_XYZ(result)                                                                          \
    []([[maybe_unused]] const auto& x, [[maybe_unused]] const auto& y, [[maybe_unused]] const auto& z) { \
        return result;                                                                                   \
    }
#define SAMPLE(call, reference) samples.add(#call, FUNCTION_OF_XYZ(vex::call), FUNCTION_OF_XYZ(reference))
#define SAMPLE_STANDARD(call) SAMPLE(call, std::call)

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
    SAMPLE_STANDARD(signbit(z));

    // Where z is 0 these quotients are NaN and infinite.
    SAMPLE_STANDARD(isnan(z / z));
    SAMPLE_STANDARD(isinf(y / z));
    SAMPLE_STANDARD(isfinite(y / z));

    // One step is too small to see through a tolerance.
    SAMPLE_STANDARD(nextafter(y, z) > y);
}

template <class T>
T high_product(T a, T b) {
    __extension__ using wide = std::conditional_t<std::is_signed_v<T>, __int128, unsigned __int128>;
    return static_cast<T>(wide{a} * wide{b} >> 8 * sizeof(T));
}

template <class T>
auto bits_of(T value) {
    return static_cast<std::make_unsigned_t<T>>(value);
}

} // namespace

template <class T>
std::vector<builtin_sample<T>> sample_real_builtins(const vex::command_queue& queue) {
    sampler<T> samples(queue, real_arguments<T>());
    add_transcendentals(samples);
    add_arithmetic(samples);
    return samples.evaluate();
}

template <class T>
std::vector<builtin_sample<T>> sample_integer_builtins(const vex::command_queue& queue) {
    std::vector<T> items = random_items<T>(300, 1);
    items.insert(items.end(), {0, 1, static_cast<T>(-1), std::numeric_limits<T>::max()});
    std::vector<T> lows = random_items<T>(items.size(), 2);
    std::vector<T> highs = random_items<T>(items.size(), 3);
    for (std::size_t i = 0; i < items.size(); ++i)
        if (highs[i] < lows[i]) std::swap(lows[i], highs[i]);

    sampler<T> samples(queue, {items, lows, highs});
    SAMPLE_STANDARD(min(x, y));
    SAMPLE_STANDARD(max(x, y));
    SAMPLE_STANDARD(clamp(x, y, z));
    SAMPLE(abs(x), x > 0 ? x : -x);
    SAMPLE(popcount(x), std::popcount(bits_of(x)));
    SAMPLE(clz(x), std::countl_zero(bits_of(x)));
    SAMPLE(mul_hi(x, y), high_product(x, y));
    SAMPLE(rotate(x, y), std::rotl(bits_of(x), static_cast<int>(y & 63)));
    return samples.evaluate();
}

template std::vector<builtin_sample<float>> sample_real_builtins(const vex::command_queue&);
template std::vector<builtin_sample<double>> sample_real_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::int8_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::uint8_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::int16_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::uint16_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::int32_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::uint32_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::int64_t>> sample_integer_builtins(const vex::command_queue&);
template std::vector<builtin_sample<std::uint64_t>> sample_integer_builtins(const vex::command_queue&);

} // namespace test
