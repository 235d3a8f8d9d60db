// OpenCL C's scalar types, limits and built-ins, so that a function body is written once.
typedef unsigned char uchar;
typedef unsigned short ushort;
typedef unsigned int uint;
typedef unsigned long ulong;

#define CHAR_BIT 8
#define CHAR_MAX 127
#define CHAR_MIN (-128)
#define SCHAR_MAX CHAR_MAX
#define SCHAR_MIN CHAR_MIN
#define UCHAR_MAX 255
#define SHRT_MAX 32767
#define SHRT_MIN (-32768)
#define USHRT_MAX 65535
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define UINT_MAX 0xffffffffu
#define LONG_MAX 0x7fffffffffffffffl
#define LONG_MIN (-LONG_MAX - 1)
#define ULONG_MAX 0xfffffffffffffffful
#define FLT_MAX 0x1.fffffep127f
#define FLT_MIN 0x1p-126f
#define FLT_EPSILON 0x1p-23f
#define DBL_MAX 0x1.fffffffffffffp1023
#define DBL_MIN 0x1p-1022
#define DBL_EPSILON 0x1p-52
#define MAXFLOAT FLT_MAX
#define INFINITY __int_as_float(0x7f800000)
#define HUGE_VALF INFINITY
#define HUGE_VAL ((double)INFINITY)
#define NAN __int_as_float(0x7fffffff)
#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 (M_PI / 2)
#define M_PI_4 (M_PI / 4)
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 (M_SQRT2 / 2)
#define M_E_F ((float)M_E)
#define M_LOG2E_F ((float)M_LOG2E)
#define M_LOG10E_F ((float)M_LOG10E)
#define M_LN2_F ((float)M_LN2)
#define M_LN10_F ((float)M_LN10)
#define M_PI_F ((float)M_PI)
#define M_PI_2_F ((float)M_PI_2)
#define M_PI_4_F ((float)M_PI_4)
#define M_1_PI_F ((float)M_1_PI)
#define M_2_PI_F ((float)M_2_PI)
#define M_2_SQRTPI_F ((float)M_2_SQRTPI)
#define M_SQRT2_F ((float)M_SQRT2)
#define M_SQRT1_2_F ((float)M_SQRT1_2)

// What the host's preprocessor makes of INFINITY, HUGE_VAL and NAN in the body of a VEX_FUNCTION.
#define __builtin_inff() INFINITY
#define __builtin_huge_valf() INFINITY
#define __builtin_huge_val() HUGE_VAL
#define __builtin_nanf(payload) NAN

// CUDA's own, under names that keep their meaning if cuda_vectors.cl follows.
typedef uint2 vex_word8;
typedef uint4 vex_word16;

// clang-format off
// cuda_vectors.cl specialises this. A template that mentions vex_scalar<T> does not match vector types.
template <class T> struct vex_lanes { typedef T scalar; typedef T lane; enum { count = 1 }; };
template <class T> using vex_scalar = typename vex_lanes<T>::scalar;

// Templates, so that a program header may still define any of these for itself.
template <class T> vex_scalar<T> degrees(T x) { return x * T(180 / M_PI); }
template <class T> vex_scalar<T> radians(T x) { return x * T(M_PI / 180); }
template <class T> vex_scalar<T> sign(T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0); }
template <class T, class U> vex_scalar<U> step(T edge, U x) { return x < edge ? 0 : 1; }
template <class T> vex_scalar<T> mad(T a, T b, T c) { return a * b + c; }
template <class T, class U> vex_scalar<T> mix(T a, T b, U part) { return a + (b - a) * part; }
template <class T, class U> vex_scalar<T> clamp(T x, U low, U high) { return min(max(x, T(low)), T(high)); }
template <class T, class U> vex_scalar<T> select(T otherwise, T then, U condition) { return condition ? then : otherwise; }
template <class T> vex_scalar<T> pown(T x, int n) { return pow(x, T(n)); }
template <class T> vex_scalar<T> powr(T x, T y) { return pow(x, y); }
template <class T, class U> vex_scalar<U> smoothstep(T low, T high, U x) {
    const U t = clamp(U((x - low) / (high - low)), 0, 1);
    return t * t * (3 - 2 * t);
}

template <class T> ulong vex_bits(T x) { return ulong(x) & ULONG_MAX >> (64 - 8 * sizeof(T)); }
template <class T> vex_scalar<T> popcount(T x) { return sizeof(T) == 8 ? __popcll(x) : __popc(vex_bits(x)); }
template <class T> vex_scalar<T> clz(T x) { return sizeof(T) == 8 ? __clzll(x) : __clz(vex_bits(x)) - (32 - 8 * int(sizeof(T))); }
template <class T> vex_scalar<T> rotate(T x, T by) {
    const uint last = 8 * sizeof(T) - 1;
    return T(vex_bits(x) << (by & last) | vex_bits(x) >> (-by & last));
}
template <class T> vex_scalar<T> mul_hi(T a, T b) {
    if (sizeof(T) < 8) return T(ulong(a) * ulong(b) >> 8 * sizeof(T) % 64);
    return T(-1) < T(1) ? T(__mul64hi(a, b)) : T(__umul64hi(a, b));
}
// CUDA's own abs has no unsigned forms.
inline uint abs(uint x) { return x; }
inline ulong abs(ulong x) { return x; }

#define VEX_CONVERSIONS(type) \
    template <class T> type convert_##type(T x) { return type(x); } \
    template <class T> type as_##type(T x) { union { T from; type to; } same = {x}; return same.to; }
VEX_CONVERSIONS(char) VEX_CONVERSIONS(short) VEX_CONVERSIONS(int) VEX_CONVERSIONS(long) VEX_CONVERSIONS(float)
VEX_CONVERSIONS(uchar) VEX_CONVERSIONS(ushort) VEX_CONVERSIONS(uint) VEX_CONVERSIONS(ulong) VEX_CONVERSIONS(double)
#undef VEX_CONVERSIONS

// Definitions on demand go here.
