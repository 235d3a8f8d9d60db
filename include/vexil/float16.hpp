// Reals of 16 bits. They are only stored: whatever computes with one, on the host or on a device, takes it as
// a float, and a number that is stored in one is rounded to the nearest, with ties to even.
#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <type_traits>

namespace vex {

namespace detail {

// kernels/dialect/narrow_reals.cl has the same conversions for devices.
/// What float16 and bfloat16 are. It converts to a float, and from any number.
/// @exposed
template <unsigned ExponentBits>
class narrow_real {
public:
    /// @private
    static constexpr unsigned exponent_bits = ExponentBits;
    /// @private
    static constexpr unsigned fraction_bits = 15 - ExponentBits;
    /// @private
    static constexpr std::uint16_t infinity_bits = 0x7fff >> fraction_bits << fraction_bits;

    narrow_real() = default;

    template <class Number>
        requires std::is_arithmetic_v<Number>
    constexpr narrow_real(Number value) : bits(rounded(as_float(value))) {}

    template <unsigned OtherBits>
    constexpr narrow_real(narrow_real<OtherBits> other) : bits(rounded(other)) {}

    /// The real that has this encoding.
    static constexpr narrow_real from_bits(std::uint16_t bits) { return std::bit_cast<narrow_real>(bits); }

    constexpr operator float() const {
        const std::uint32_t magnitude = bits & 0x7fffU;
        const std::uint32_t moved = (magnitude << dropped_bits) + bias_gap;
        auto size = std::bit_cast<float>(magnitude < infinity_bits ? moved : moved + bias_gap);
        if (bias_gap != 0 && magnitude >> fraction_bits == 0) size = static_cast<float>(magnitude) * 0x1p-24F;
        return magnitude == bits ? size : -size;
    }

    constexpr narrow_real& operator+=(float other) { return *this = *this + other; }
    constexpr narrow_real& operator-=(float other) { return *this = *this - other; }
    constexpr narrow_real& operator*=(float other) { return *this = *this * other; }
    constexpr narrow_real& operator/=(float other) { return *this = *this / other; }

    std::uint16_t bits; ///< its encoding

private:
    // Against a float: its further digits, and the difference of the exponents' biases, in its place there.
    static constexpr unsigned dropped_bits = 23 - fraction_bits;
    static constexpr std::uint32_t bias_gap = (128U - (1U << (ExponentBits - 1))) << 23;

    /// An inexact double gives the float beside it that is odd, so that rounding twice does no harm.
    template <class Number>
    static constexpr float as_float(Number value) {
        const auto near = static_cast<float>(value);
        if constexpr (std::floating_point<Number> && sizeof(Number) > sizeof(float)) {
            const bool is_too_large = value < 0 ? near < value : near > value;
            if (near < value || near > value)
                return std::bit_cast<float>((std::bit_cast<std::uint32_t>(near) - is_too_large) | 1U);
        }
        return near;
    }

    static constexpr std::uint16_t rounded(float value) {
        const auto all = std::bit_cast<std::uint32_t>(value);
        const std::uint32_t magnitude = all & 0x7fffffffU;
        if (magnitude > 0x7f800000U) return 0x7fff;

        const std::uint32_t under_half = (1U << (dropped_bits - 1)) - 1;
        std::uint32_t kept =
            (magnitude - bias_gap + under_half + (magnitude >> dropped_bits & 1)) >> dropped_bits;
        if (bias_gap != 0 &&
            magnitude < bias_gap + (1U << 23)) // adding 0.5 rounds to a subnormal's last digit
            kept = std::bit_cast<std::uint32_t>(std::bit_cast<float>(magnitude) + 0.5F) - 0x3f000000U;
        return static_cast<std::uint16_t>((all >> 16 & 0x8000U) |
                                          (kept < infinity_bits ? kept : infinity_bits));
    }
};

template <class T>
concept narrow_number = std::same_as<T, narrow_real<5>> || std::same_as<T, narrow_real<8>>;

/// The type in which a `T` is computed with and summed.
template <class T>
using computed_t = std::conditional_t<narrow_number<T>, float, T>;

} // namespace detail

/// IEEE 754's binary16, which is NumPy's float16: 11 binary digits, up to 65504.
using float16 = detail::narrow_real<5>;

/// The upper half of a float: 8 binary digits, over the same range.
using bfloat16 = detail::narrow_real<8>;

} // namespace vex

template <unsigned ExponentBits>
// NOLINTNEXTLINE(bugprone-std-namespace-modification): the type is our own
struct std::numeric_limits<vex::detail::narrow_real<ExponentBits>> : std::numeric_limits<float> {
private:
    using real = vex::detail::narrow_real<ExponentBits>;
    static constexpr bool is_half = ExponentBits == 5;

public:
    static constexpr bool is_iec559 = is_half;
    static constexpr int digits = real::fraction_bits + 1;
    static constexpr int digits10 = is_half ? 3 : 2;
    static constexpr int max_digits10 = is_half ? 5 : 4;
    static constexpr int max_exponent = 1 << (ExponentBits - 1);
    static constexpr int min_exponent = 3 - max_exponent;
    static constexpr int max_exponent10 = is_half ? 4 : 38;
    static constexpr int min_exponent10 = is_half ? -4 : -37;

    static constexpr real min() noexcept { return real::from_bits(1U << real::fraction_bits); }
    static constexpr real max() noexcept { return real::from_bits(real::infinity_bits - 1); }
    static constexpr real lowest() noexcept { return -max(); }
    static constexpr real denorm_min() noexcept { return real::from_bits(1); }
    static constexpr real epsilon() noexcept { return 1.0F / (1U << real::fraction_bits); }
    static constexpr real round_error() noexcept { return 0.5F; }
    static constexpr real infinity() noexcept { return real::from_bits(real::infinity_bits); }
    static constexpr real quiet_NaN() noexcept { return real::from_bits(0x7fff); }
    static constexpr real signaling_NaN() noexcept { return real::from_bits(real::infinity_bits + 1); }
};
