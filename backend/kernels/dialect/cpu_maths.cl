// The functions on reals that CUDA has built in, for the host, on demand. generate/prelude.cpp explains the
// `//:` lines.
// clang-format off

//: VEX_MATHS vex_real_for
// The type in which a function computes: float if its arguments are floats, and else double.
template <class T> struct vex_precision { typedef double type; };
template <> struct vex_precision<float> { typedef float type; };
template <class... A> using vex_real_for = typename vex_precision<vex_common<A...>>::type;
#define VEX_MATHS(name, function) \
    template <class... A, class R = vex_real_for<A...>, class = void> VEX_INLINE auto name(A... a) { \
        if constexpr (sizeof(R) == 4) return function##f(R(a)...); \
        else return function(R(a)...); \
    }

//: VEX_VECTOR_MATHS VEX_IN_DOUBLES
// The compiler turns a loop over one of these into calls of glibc's libmvec. Its results differ from those of the
// ordinary functions, and from width to width. So there is only one width, and a lone number goes through it too.
#if !VEX_HAS_LIBMVEC
#define VEX_VECTOR_MATHS(name, letters) VEX_MATHS(name, __builtin_##name)
#define VEX_IN_DOUBLES(name) VEX_MATHS(name, __builtin_##name)
#else
#if defined(__AVX512F__)
#define VEX_WIDEST(define, name, letters) define(name, double, e, 8, letters) define(name##f, float, e, 16, letters)
#elif defined(__AVX2__)
#define VEX_WIDEST(define, name, letters) define(name, double, d, 4, letters) define(name##f, float, d, 8, letters)
#elif defined(__AVX__)
#define VEX_WIDEST(define, name, letters) define(name, double, c, 4, letters) define(name##f, float, c, 8, letters)
#else
#define VEX_WIDEST(define, name, letters) define(name, double, b, 2, letters) define(name##f, float, b, 4, letters)
#endif
#define VEX_PRAGMA(text) _Pragma(#text)
#define VEX_EACH_v(before, after) before x after
#define VEX_EACH_vv(before, after) before x after, before y after
#define VEX_FROM_LIBMVEC(name, T, isa, lanes, letters) \
    typedef T vex_##name##_t __attribute__((vector_size(lanes * sizeof(T)))); \
    extern "C" { \
    VEX_PRAGMA(omp declare simd simdlen(lanes) notinbranch) \
    __attribute__((const, nothrow)) T vex_##name(VEX_EACH_##letters(T, )) asm(#name); \
    vex_##name##_t _ZGV##isa##N##lanes##letters##_##name(VEX_EACH_##letters(vex_##name##_t, )); \
    __attribute__((used)) T vex_lone_##name(VEX_EACH_##letters(T, )) { \
        return _ZGV##isa##N##lanes##letters##_##name(VEX_EACH_##letters(, - vex_##name##_t{}))[0]; \
    } \
    } \
    asm(".set " #name ", vex_lone_" #name);
#define VEX_VECTOR_MATHS(name, letters) VEX_WIDEST(VEX_FROM_LIBMVEC, name, letters) VEX_MATHS(name, vex_##name)
#define VEX_IN_DOUBLES(name) \
    VEX_WIDEST(VEX_FROM_LIBMVEC, name, v) \
    template <class T, class R = vex_real_for<T>> VEX_INLINE R name(T x) { return vex_##name(x); }
#endif

//: acos acosh asin asinh atan atanh cos cosh erf erfc exp exp2 expm1 log2 sin sinh tan tanh
VEX_VECTOR_MATHS(EACH_NAME, v)
//: cbrt exp10 log log10 log1p
VEX_IN_DOUBLES(EACH_NAME) // for floats, libmvec's own miss OpenCL's bounds
//: atan2 hypot pow
VEX_VECTOR_MATHS(EACH_NAME, vv)
//: ceil copysign fabs fdim floor fma fmod ilogb logb nextafter remainder rint round sqrt tgamma trunc
VEX_MATHS(EACH_NAME, __builtin_EACH_NAME)

//: isfinite isinf isnan signbit
template <class T, class R = vex_real_for<T>> VEX_INLINE int EACH_NAME(T x) { return __builtin_EACH_NAME(R(x)) != 0; }
//: fmin
template <class A, class B, class R = vex_real_for<A, B>> VEX_INLINE R fmin(A a, B b) { return min(R(a), R(b)); }
//: fmax
template <class A, class B, class R = vex_real_for<A, B>> VEX_INLINE R fmax(A a, B b) { return max(R(a), R(b)); }
//: rsqrt
template <class T> VEX_INLINE vex_real_for<T> rsqrt(T x) { return 1 / sqrt(x); }
//: abs
template <class T, class = vex_scalar<T>> VEX_INLINE auto abs(T x) {
    const T size = x > 0 ? x : 0 - x;
    if constexpr (T(0.5) != 0) return size;
    else if constexpr (sizeof(T) == 1) return uchar(size);
    else if constexpr (sizeof(T) == 2) return ushort(size);
    else if constexpr (sizeof(T) == 4) return uint(size);
    else return ulong(size);
}
//: ldexp
template <class T, class E> auto ldexp(T x, E power) -> decltype(vex_real_for<T>(vex_scalar<E>())) { return __builtin_ldexp(x, clamp(double(power), -9999, 9999)); }
//: frexp
template <class T> vex_real_for<T> frexp(T x, int* power) { return __builtin_frexp(x, power); }
//: modf
template <class T> vex_scalar<T> modf(vex_scalar<T> x, T* whole) {
    *whole = trunc(x);
    return copysign(isinf(x) ? T(0) : x - *whole, x);
}
//: remquo
template <class T> vex_real_for<T> remquo(T x, vex_scalar<T> y, int* quotient) {
    // The C library gives only three bits of the quotient, and OpenCL promises seven.
    const long double low = __builtin_fmodl(x, 128.0L * y), rest = __builtin_remainderl(x, y);
    *quotient = isfinite(T(rest)) ? int(__builtin_roundl((low - rest) / y)) % 128 : 0;
    return rest;
}
//: lgamma
template <class T> vex_real_for<T> lgamma(T x) {
    int sign; // the plain function would store it where all threads do
    return __builtin_lgamma_r(x, &sign);
}
//: sincos
template <class T> VEX_INLINE void sincos(vex_scalar<T> x, T* sine, T* cosine) { *sine = sin(x), *cosine = cos(x); }

//: sinpi
// Whole and half turns are taken off exactly, before any rounding by pi.
template <class T> vex_real_for<T> sinpi(T x) {
    const double turns = rint(double(x)), part = x - turns, size = fabs(part);
    if (part == 0) return copysign(0.0, double(x));
    const double value = copysign(size <= 0.25 ? sin(M_PI * size) : cos(M_PI * (0.5 - size)), part);
    return fmod(turns, 2.0) == 0 ? value : -value;
}
//: cospi
template <class T> vex_real_for<T> cospi(T x) {
    const double turns = rint(double(x)), size = fabs(x - turns);
    const double value = size <= 0.25 ? cos(M_PI * size) : sin(M_PI * (0.5 - size));
    return fmod(turns, 2.0) == 0 ? value : 0 - value;
}
