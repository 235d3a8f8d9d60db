// The built-ins. Its includer defines VEXIL_BUILTIN_AS(count, alias, name, family) and
// VEXIL_CONVERSIONS(name, type) to declare one of each, and it undefines them.

#define VEXIL_BUILTIN(count, name, kind) VEXIL_BUILTIN_AS(count, name, name, kind)
#define VEXIL_REAL(count, name) VEXIL_BUILTIN(count, name, reals)
#define VEXIL_TEST(count, name) VEXIL_BUILTIN(count, name, real_tests)
#define VEXIL_INTEGER(count, name) VEXIL_BUILTIN(count, name, integers)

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

#define VEXIL_EACH_WIDTH(name, lane) \
    VEXIL_CONVERSIONS(name, lane) \
    VEXIL_CONVERSIONS(name##2, cl_##name##2) \
    VEXIL_CONVERSIONS(name##4, cl_##name##4) \
    VEXIL_CONVERSIONS(name##8, cl_##name##8) \
    VEXIL_CONVERSIONS(name##16, cl_##name##16)

VEXIL_DETAIL_EACH_LANE_TYPE(VEXIL_EACH_WIDTH)

#undef VEXIL_CONVERSIONS
#undef VEXIL_EACH_WIDTH
#undef VEXIL_BUILTIN_AS
#undef VEXIL_BUILTIN
#undef VEXIL_REAL
#undef VEXIL_TEST
#undef VEXIL_INTEGER
