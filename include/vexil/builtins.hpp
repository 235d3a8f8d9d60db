// OpenCL C's built-in functions on expressions, on every backend.
#pragma once

#include <vexil/atomics.hpp>
#include <vexil/detail/builtin_signatures.hpp>
#include <vexil/function.hpp>
#include <vexil/operators.hpp>

#include <concepts>
#include <type_traits>

namespace vex::detail {

/// For a function of which the library knows nothing: the common type of the arguments, or else a guess.
template <class... T>
using unknown_result_t = typename std::conditional_t<requires { typename common_value_t<T...>; },
                                                     common_value<T...>, first_compound<T...>>::type;

template <fixed_text Name, class... A>
decltype(auto) call_unknown(const A&... arguments) {
    using result = unknown_result_t<std::remove_cv_t<std::remove_pointer_t<value_t<A>>>...>;
    return detail::apply_to<result, operation<node_kind::builtin, Name>>(arguments...);
}

} // namespace vex::detail

/// Declares `alias`, which passes its `count` arguments as they are to the device function `name`. It is
/// preferred to a built-in of the same name.
#define VEX_BUILTIN_FUNCTION_ALIAS(count, alias, name)                      \
    template <class First, class... Rest>                                   \
        requires ::vex::detail::function_arguments<(count), First, Rest...> \
    decltype(auto) alias(const First& first, const Rest&... rest) {         \
        return ::vex::detail::call_unknown<#name>(first, rest...);          \
    }

#define VEX_BUILTIN_FUNCTION(count, name) VEX_BUILTIN_FUNCTION_ALIAS(count, name, name)

namespace vex {

#define VEXIL_BUILTIN_AS(count, alias, name, kind)                                                  \
    template <class... A>                                                                           \
        requires detail::builtin_arguments<count, detail::family::kind, A...>                       \
    decltype(auto) alias(const A&... arguments) {                                                   \
        return detail::signature_t<detail::family::kind, A...>::template call<#name>(arguments...); \
    }
#define VEXIL_BUILTIN(count, name, kind) VEXIL_BUILTIN_AS(count, name, name, kind)
#define VEXIL_REAL(count, name) VEXIL_BUILTIN(count, name, reals)
#define VEXIL_TEST(count, name) VEXIL_BUILTIN(count, name, real_tests)
#define VEXIL_INTEGER(count, name) VEXIL_BUILTIN(count, name, integers)

#define VEXIL_COMPLEX(count, name)                                                                           \
    template <class... A>                                                                                    \
        requires detail::function_arguments<count, A...> && detail::complex_operands<detail::value_t<A>...>  \
    decltype(auto) name(const A&... arguments) {                                                             \
        return detail::apply_to_complex<#name, detail::common_value_t<detail::value_t<A>...>>(arguments...); \
    }

// clang-format off
VEXIL_REAL(1, sin)     VEXIL_REAL(1, cos)      VEXIL_REAL(1, tan)
VEXIL_REAL(1, sinpi)   VEXIL_REAL(1, cospi)    VEXIL_REAL(1, tanpi)   VEXIL_REAL(1, degrees) VEXIL_REAL(1, radians)
VEXIL_REAL(1, asin)    VEXIL_REAL(1, acos)     VEXIL_REAL(1, atan)    VEXIL_REAL(2, atan2)
VEXIL_REAL(1, asinpi)  VEXIL_REAL(1, acospi)   VEXIL_REAL(1, atanpi)  VEXIL_REAL(2, atan2pi)
VEXIL_REAL(1, sinh)    VEXIL_REAL(1, cosh)     VEXIL_REAL(1, tanh)
VEXIL_REAL(1, asinh)   VEXIL_REAL(1, acosh)    VEXIL_REAL(1, atanh)
VEXIL_REAL(1, exp)     VEXIL_REAL(1, exp2)     VEXIL_REAL(1, exp10)   VEXIL_REAL(1, expm1)
VEXIL_REAL(1, log)     VEXIL_REAL(1, log2)     VEXIL_REAL(1, log10)   VEXIL_REAL(1, log1p)   VEXIL_REAL(1, logb)
VEXIL_REAL(1, sqrt)    VEXIL_REAL(1, rsqrt)    VEXIL_REAL(1, cbrt)    VEXIL_REAL(2, hypot)
VEXIL_REAL(2, pow)     VEXIL_REAL(2, powr)
VEXIL_REAL(1, erf)     VEXIL_REAL(1, erfc)     VEXIL_REAL(1, tgamma)  VEXIL_REAL(1, lgamma)
VEXIL_REAL(1, ceil)    VEXIL_REAL(1, floor)    VEXIL_REAL(1, trunc)   VEXIL_REAL(1, round)   VEXIL_REAL(1, rint)
VEXIL_REAL(1, fabs)    VEXIL_REAL(1, sign)     VEXIL_REAL(2, copysign) VEXIL_REAL(2, nextafter)
VEXIL_REAL(2, fmin)    VEXIL_REAL(2, fmax)     VEXIL_REAL(2, minmag)  VEXIL_REAL(2, maxmag)
VEXIL_REAL(2, fdim)    VEXIL_REAL(2, fmod)     VEXIL_REAL(2, remainder)
VEXIL_REAL(3, fma)     VEXIL_REAL(3, mad)      VEXIL_REAL(3, mix)     VEXIL_REAL(2, step)    VEXIL_REAL(3, smoothstep)

VEXIL_TEST(1, isnan)   VEXIL_TEST(1, isinf)    VEXIL_TEST(1, isfinite)  VEXIL_TEST(1, isnormal) VEXIL_TEST(1, signbit)
VEXIL_TEST(2, isequal) VEXIL_TEST(2, isless)   VEXIL_TEST(2, isgreater) VEXIL_TEST(2, islessgreater)
VEXIL_TEST(2, isnotequal) VEXIL_TEST(2, islessequal) VEXIL_TEST(2, isgreaterequal)
VEXIL_TEST(2, isordered)  VEXIL_TEST(2, isunordered)

VEXIL_BUILTIN(1, ilogb, to_exponent)        VEXIL_BUILTIN(1, nan, nan_codes)
VEXIL_BUILTIN(2, ldexp, with_exponent)      VEXIL_BUILTIN(2, pown, with_exponent)       VEXIL_BUILTIN(2, rootn, with_exponent)
VEXIL_BUILTIN(2, fract, with_real_output)   VEXIL_BUILTIN(2, modf, with_real_output)    VEXIL_BUILTIN(2, sincos, with_real_output)
VEXIL_BUILTIN(2, frexp, with_int_output)    VEXIL_BUILTIN(2, lgamma_r, with_int_output) VEXIL_BUILTIN(3, remquo, with_int_output)

VEXIL_BUILTIN(2, dot, to_length)             VEXIL_BUILTIN(2, cross, to_direction<4>)
VEXIL_BUILTIN(1, length, to_length)          VEXIL_BUILTIN(2, distance, to_length)
VEXIL_BUILTIN(1, normalize, to_direction<1>)

// OpenCL has the fast forms for float alone, and lets them be exact.
VEXIL_BUILTIN_AS(1, fast_length, length, to_length)
VEXIL_BUILTIN_AS(2, fast_distance, distance, to_length)
VEXIL_BUILTIN_AS(1, fast_normalize, normalize, to_direction<1>)

VEXIL_BUILTIN(2, min, numbers)     VEXIL_BUILTIN(2, max, numbers)       VEXIL_BUILTIN(3, clamp, numbers)
VEXIL_BUILTIN(3, bitselect, numbers) VEXIL_BUILTIN(2, shuffle, shuffles) VEXIL_BUILTIN(3, shuffle2, shuffles)

VEXIL_INTEGER(1, popcount)  VEXIL_INTEGER(1, clz)      VEXIL_INTEGER(2, rotate)   VEXIL_INTEGER(2, hadd)  VEXIL_INTEGER(2, rhadd)
VEXIL_INTEGER(2, add_sat)   VEXIL_INTEGER(2, sub_sat)  VEXIL_INTEGER(3, mad_sat)  VEXIL_INTEGER(2, mul_hi) VEXIL_INTEGER(3, mad_hi)
VEXIL_BUILTIN(2, mul24, words)     VEXIL_BUILTIN(3, mad24, words)       VEXIL_BUILTIN(2, abs_diff, to_unsigned)
VEXIL_BUILTIN(1, any, sign_tests)  VEXIL_BUILTIN(1, all, sign_tests)    VEXIL_BUILTIN(2, upsample, to_double_size)

// NOLINTBEGIN(bugprone-reserved-identifier): CUDA's names
VEXIL_BUILTIN_AS(1, __popc, popcount, integers)  VEXIL_BUILTIN_AS(1, __popcll, popcount, integers)
// NOLINTEND(bugprone-reserved-identifier)

VEXIL_COMPLEX(1, exp)  VEXIL_COMPLEX(1, log)  VEXIL_COMPLEX(1, sqrt)  VEXIL_COMPLEX(2, pow)
VEXIL_COMPLEX(1, sin)  VEXIL_COMPLEX(1, cos)  VEXIL_COMPLEX(1, sinh)  VEXIL_COMPLEX(1, cosh)

// Arguments of one type would otherwise go to std::min, std::max and std::clamp, wherever those are found too.
template <expression E> requires detail::builtin_arguments<2, detail::family::numbers, E, E>
decltype(auto) min(const E& a, const E& b) { return vex::min<E, E>(a, b); }

template <expression E> requires detail::builtin_arguments<2, detail::family::numbers, E, E>
decltype(auto) max(const E& a, const E& b) { return vex::max<E, E>(a, b); }
template <expression E> requires detail::builtin_arguments<3, detail::family::numbers, E, E, E>
decltype(auto) clamp(const E& x, const E& low, const E& high) { return vex::clamp<E, E, E>(x, low, high); }
// clang-format on

#undef VEXIL_BUILTIN_AS
#undef VEXIL_BUILTIN
#undef VEXIL_REAL
#undef VEXIL_TEST
#undef VEXIL_INTEGER
#undef VEXIL_COMPLEX

/// `condition ? then : otherwise`. Of a lane of a vector type, only the highest bit counts.
template <class Otherwise, class Then, class Condition>
    requires detail::function_arguments<3, Otherwise, Then, Condition> &&
             detail::same_width<detail::value_t<Otherwise>, detail::value_t<Then>, detail::value_t<Condition>>
decltype(auto) select(const Otherwise& otherwise, const Then& then, const Condition& condition) {
    using type = detail::value_t<Condition>;
    if constexpr (detail::cl_vector<type>)
        return vex::if_else(detail::converted_to<detail::signed_t<type>>(condition) < detail::literal_zero(),
                            then, otherwise);
    else
        return vex::if_else(condition, then, otherwise);
}

/// The result has the argument's type, or that of a complex number's parts.
template <expression E, class T = detail::value_t<E>>
    requires detail::numeric<T> || detail::complex_number<T> || detail::opaque_type<T>
decltype(auto) abs(const E& value) {
    using detail::builtin_signature;
    if constexpr (detail::complex_number<T>)
        return detail::apply_to_complex<"abs", detail::common_part_t<T>>(value);
    else if constexpr (std::floating_point<typename cl_scalar_of<T>::type>)
        return builtin_signature<T, T>::template call<"fabs">(value);
    else if constexpr (detail::cl_vector<T>)
        return detail::converted_to<T>(
            builtin_signature<detail::unsigned_t<T>, T>::template call<"abs">(value));
    else
        return builtin_signature<T, T>::template call<"abs">(value);
}

// `convert_float4(e)` converts each lane as a C cast does. `as_float4(e)` gives the same bits another type.

namespace detail {

template <class E, class T>
concept has_width_of = expression<E> && numeric<value_t<E>> && lane_count<value_t<E>> == lane_count<T>;

template <class E, class T>
concept has_size_of = expression<E> && left_to_the_device<value_t<E>> && sizeof(value_t<E>) == sizeof(T);

} // namespace detail

#define VEXIL_CONVERSIONS(name, type)                                                                  \
    template <detail::has_width_of<type> E>                                                            \
    decltype(auto) convert_##name(const E& value) {                                                    \
        return detail::converted_to<type>(value);                                                      \
    }                                                                                                  \
    template <detail::has_size_of<type> E>                                                             \
    decltype(auto) as_##name(const E& value) {                                                         \
        return detail::builtin_signature<type, detail::value_t<E>>::template call<"as_" #name>(value); \
    }

// clang-format off
#define VEXIL_EACH_WIDTH(name, lane) \
    VEXIL_CONVERSIONS(name, lane) \
    VEXIL_CONVERSIONS(name##2, cl_##name##2) \
    VEXIL_CONVERSIONS(name##4, cl_##name##4) \
    VEXIL_CONVERSIONS(name##8, cl_##name##8) \
    VEXIL_CONVERSIONS(name##16, cl_##name##16)
// clang-format on

VEXIL_DETAIL_EACH_LANE_TYPE(VEXIL_EACH_WIDTH)

#undef VEXIL_CONVERSIONS
#undef VEXIL_EACH_WIDTH

} // namespace vex
