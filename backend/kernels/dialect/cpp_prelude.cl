// OpenCL C's commonest built-ins, in the dialects that are C++, so that a function body is written once.
// Needs: min(), max(), and CUDA's functions on bits.
// clang-format off
// cpp_vectors.cl specialises this. A template that mentions vex_scalar<T> does not match vector types.
template <class T> struct vex_lanes { typedef T scalar; typedef T lane; enum { count = 1 }; };
template <class T> using vex_scalar = typename vex_lanes<T>::scalar;
// Arguments meet in their common type, so that the 0 of `mix(0, x, t)` makes nothing an integer.
template <class... A> using vex_common = decltype((vex_scalar<A>() + ...));

// Templates, so that a program header may still define any of these for itself.
template <class T> vex_scalar<T> degrees(T x) { return x * T(180 / M_PI); }
template <class T> vex_scalar<T> radians(T x) { return x * T(M_PI / 180); }
template <class T> vex_scalar<T> sign(T x) { return x > 0 ? T(1) : x < 0 ? T(-1) : x == 0 ? x : T(0); }
template <class T, class U> vex_scalar<U> step(T edge, U x) { return x < edge ? 0 : 1; }
template <class A, class B, class C> vex_common<A, B, C> mad(A a, B b, C c) { return a * b + c; }
template <class A, class B, class U> vex_common<A, B, U> mix(A a, B b, U part) { return a + (b - a) * part; }
template <class T, class L, class H> vex_scalar<T> clamp(T x, L low, H high) { return min(max(x, T(low)), T(high)); }
template <class T, class U> vex_scalar<T> select(T otherwise, T then, U condition) { return condition ? then : otherwise; }
template <class L, class H, class U> vex_scalar<U> smoothstep(L low, H high, U x) {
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

#define VEX_CONVERSIONS(type) \
    template <class T> type convert_##type(T x) { return type(x); } \
    template <class T> type as_##type(T x) { union { T from; type to; } same = {x}; return same.to; }
VEX_CONVERSIONS(char) VEX_CONVERSIONS(short) VEX_CONVERSIONS(int) VEX_CONVERSIONS(long) VEX_CONVERSIONS(float)
VEX_CONVERSIONS(uchar) VEX_CONVERSIONS(ushort) VEX_CONVERSIONS(uint) VEX_CONVERSIONS(ulong) VEX_CONVERSIONS(double)
#undef VEX_CONVERSIONS
