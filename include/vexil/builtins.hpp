// Maths functions on expressions, under OpenCL's names on both backends.
#pragma once

#include <vexil/expression.hpp>
#include <vexil/function.hpp>

#include <concepts>
#include <type_traits>

namespace vex::detail {

/// Integers become double, as in <cmath>, unless a floating argument names the precision.
template <class... T>
using common_real_t =
    std::conditional_t<std::floating_point<std::common_type_t<T...>>, std::common_type_t<T...>, double>;

template <class... Arguments>
concept number_arguments = (expression<Arguments> || ...) && (device_number<value_t<Arguments>> && ...);

/// Calls a built-in with every argument converted to `Common`, so that both dialects pick the same overload.
template <fixed_text Name, class Result, class Common, class... Arguments>
decltype(auto) call_builtin(const Arguments&... arguments) {
    return apply_to<Result, operation<node_kind::builtin, Name>>(
        apply_to<Common, operation<node_kind::cast>>(arguments)...);
}

// Our own, because NVIDIA's OpenCL computes the built-in in single precision whatever the type.
template <class T>
struct smooth_step : UserFunction<smooth_step<T>, T(T, T, T)> {
    static std::string name() { return "smoothstep"; }
    static std::string body() {
        return "prm3 = (prm3 - prm1) / (prm2 - prm1); return prm3 <= 0 ? 0 : prm3 >= 1 ? 1 : prm3 * prm3 * "
               "(3 - 2 * prm3);";
    }
};

} // namespace vex::detail

/// Declares `alias`, which passes its `count` arguments as they are to the device function `name`.
#define VEX_BUILTIN_FUNCTION_ALIAS(count, alias, name)                                                  \
    template <::vex::expression_or_scalar... Arguments>                                                 \
        requires(sizeof...(Arguments) == (count) && (::vex::expression<Arguments> || ...))              \
    decltype(auto) alias(const Arguments&... arguments) {                                               \
        using ::vex::detail::node_kind;                                                                 \
        using result = std::common_type_t<std::remove_pointer_t<::vex::detail::value_t<Arguments>>...>; \
        return ::vex::detail::apply_to<result, ::vex::detail::operation<node_kind::builtin, #name>>(    \
            arguments...);                                                                              \
    }

#define VEX_BUILTIN_FUNCTION(count, name) VEX_BUILTIN_FUNCTION_ALIAS(count, name, name)

namespace vex {

#define VEXIL_BUILTIN(count, name, accepts, result, common)                   \
    template <expression_or_scalar... A>                                      \
        requires(sizeof...(A) == (count) && detail::number_arguments<A...> && \
                 (accepts<detail::value_t<A>> && ...))                        \
    decltype(auto) name(const A&... arguments) {                              \
        using argument = common<detail::value_t<A>...>;                       \
        return detail::call_builtin<#name, result, argument>(arguments...);   \
    }
#define VEXIL_REAL(count, name) \
    VEXIL_BUILTIN(count, name, detail::device_number, argument, detail::common_real_t)
#define VEXIL_REAL_TO_INT(name) VEXIL_BUILTIN(1, name, detail::device_number, int, detail::common_real_t)
#define VEXIL_NUMBER(count, name) \
    VEXIL_BUILTIN(count, name, detail::device_number, argument, std::common_type_t)
#define VEXIL_INTEGER(count, name) VEXIL_BUILTIN(count, name, std::integral, argument, std::common_type_t)

// clang-format off
VEXIL_REAL(1, sin)    VEXIL_REAL(1, cos)    VEXIL_REAL(1, tan)
VEXIL_REAL(1, asin)   VEXIL_REAL(1, acos)   VEXIL_REAL(1, atan)   VEXIL_REAL(2, atan2)
VEXIL_REAL(1, sinh)   VEXIL_REAL(1, cosh)   VEXIL_REAL(1, tanh)
VEXIL_REAL(1, asinh)  VEXIL_REAL(1, acosh)  VEXIL_REAL(1, atanh)
VEXIL_REAL(1, sinpi)  VEXIL_REAL(1, cospi)  VEXIL_REAL(1, degrees) VEXIL_REAL(1, radians)
VEXIL_REAL(1, exp)    VEXIL_REAL(1, exp2)   VEXIL_REAL(1, exp10)  VEXIL_REAL(1, expm1)
VEXIL_REAL(1, log)    VEXIL_REAL(1, log2)   VEXIL_REAL(1, log10)  VEXIL_REAL(1, log1p)  VEXIL_REAL(1, logb)
VEXIL_REAL(1, sqrt)   VEXIL_REAL(1, rsqrt)  VEXIL_REAL(1, cbrt)   VEXIL_REAL(2, pow)    VEXIL_REAL(2, hypot)
VEXIL_REAL(1, erf)    VEXIL_REAL(1, erfc)   VEXIL_REAL(1, tgamma) VEXIL_REAL(1, lgamma)
VEXIL_REAL(1, ceil)   VEXIL_REAL(1, floor)  VEXIL_REAL(1, trunc)  VEXIL_REAL(1, round)  VEXIL_REAL(1, rint)
VEXIL_REAL(1, fabs)   VEXIL_REAL(1, sign)   VEXIL_REAL(2, copysign) VEXIL_REAL(2, nextafter)
VEXIL_REAL(2, fmin)   VEXIL_REAL(2, fmax)   VEXIL_REAL(2, fdim)   VEXIL_REAL(2, fmod)   VEXIL_REAL(2, remainder)
VEXIL_REAL(3, fma)    VEXIL_REAL(3, mad)    VEXIL_REAL(3, mix)    VEXIL_REAL(2, step)   

VEXIL_REAL_TO_INT(isnan)    VEXIL_REAL_TO_INT(isinf)   VEXIL_REAL_TO_INT(isfinite)
VEXIL_REAL_TO_INT(signbit)  VEXIL_REAL_TO_INT(ilogb)

VEXIL_NUMBER(2, min)        VEXIL_NUMBER(2, max)       VEXIL_NUMBER(3, clamp)
VEXIL_INTEGER(1, popcount)  VEXIL_INTEGER(1, clz)      VEXIL_INTEGER(2, mul_hi)   VEXIL_INTEGER(2, rotate)
// clang-format on

#undef VEXIL_BUILTIN
#undef VEXIL_REAL
#undef VEXIL_REAL_TO_INT
#undef VEXIL_NUMBER
#undef VEXIL_INTEGER

                                                                        template <expression_or_scalar... A>
    requires(sizeof...(A) == 3 && detail::number_arguments<A...>)
decltype(auto) smoothstep(const A&... arguments) {
    return detail::smooth_step<detail::common_real_t<detail::value_t<A>...>>()(arguments...);
}

/// The result has the argument's type.
template <expression E>
    requires detail::number_arguments<E>
decltype(auto) abs(const E& value) {
    using type = detail::value_t<E>;
    if constexpr (std::floating_point<type>)
        return detail::call_builtin<"fabs", type, type>(value);
    else
        return detail::call_builtin<"abs", type, type>(value);
}

} // namespace vex
