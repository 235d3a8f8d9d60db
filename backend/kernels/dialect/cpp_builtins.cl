// The rarer built-ins, for the dialects that are C++, on demand.
// generate/prelude.cpp explains the `//:` lines.
// clang-format off

//: vex_lane_t vex_lane
template <class V> using vex_lane_t = typename vex_lanes<V>::lane;
template <class V> vex_lane_t<V>& vex_lane(V& v, int k) { return ((vex_lane_t<V>*)&v)[k]; }
#define VEX_EACH_LANE(k, V) VEX_UNROLL for (int k = 0; k < vex_lanes<V>::count; ++k)

//: vex_signed vex_unsigned vex_integer vex_greatest
template <int Bytes> struct vex_integer;
template <> struct vex_integer<1> { typedef char with_sign; typedef uchar without_sign; };
template <> struct vex_integer<2> { typedef short with_sign; typedef ushort without_sign; };
template <> struct vex_integer<4> { typedef int with_sign; typedef uint without_sign; };
template <> struct vex_integer<8> { typedef long with_sign; typedef ulong without_sign; };
template <class T> using vex_signed = typename vex_integer<sizeof(T)>::with_sign;
template <class T> using vex_unsigned = typename vex_integer<sizeof(T)>::without_sign;
template <class T> T vex_greatest() { return T(vex_bits(T(-1)) >> (T(-1) < T(1))); }

//: vex_real
// The lane of a real number or of a vector of them. It matches no other type.
template <class T> struct vex_if_real {};
template <> struct vex_if_real<float> { typedef float type; };
template <> struct vex_if_real<double> { typedef double type; };
template <class V> using vex_real = typename vex_if_real<vex_lane_t<V>>::type;

//: pown
template <class T> vex_scalar<T> pown(T x, int n) { return copysign(pow(fabs(x), T(n)), n % 2 == 0 ? T(1) : x); }
//: powr
template <class A, class B, class T = vex_common<A, B>> T powr(A x, B y) {
    // It is exp(y * log(x)), with no value where that has none.
    const bool has_value = x >= 0 && y == y && (y == 0 ? x != 0 && isfinite(T(x)) : x != 1 || isfinite(T(y)));
    return has_value ? pow(fabs(T(x)), T(y)) : T(NAN);
}
//: acospi
template <class T> vex_scalar<T> acospi(T x) { return acos(x) / T(M_PI); }
//: asinpi
template <class T> vex_scalar<T> asinpi(T x) { return asin(x) / T(M_PI); }
//: atanpi
template <class T> vex_scalar<T> atanpi(T x) { return atan(x) / T(M_PI); }
//: atan2pi
template <class A, class B, class T = vex_common<A, B>> T atan2pi(A y, B x) { return atan2(T(y), T(x)) / T(M_PI); }
//: tanpi
template <class T> vex_scalar<T> tanpi(T x) { return sinpi(x) / cospi(x); }
//: maxmag
template <class A, class B, class T = vex_common<A, B>> T maxmag(A first, B second) {
    const T a = first, b = second;
    return fabs(a) > fabs(b) ? a : fabs(b) > fabs(a) ? b : fmax(a, b);
}
//: minmag
template <class A, class B, class T = vex_common<A, B>> T minmag(A first, B second) {
    const T a = first, b = second;
    return fabs(a) < fabs(b) ? a : fabs(b) < fabs(a) ? b : fmin(a, b);
}
//: rootn
template <class T> vex_scalar<T> rootn(T x, int n) {
    if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
    const double size = fabs(double(x));
    double root = pow(size, 1.0 / n);
    const double step = root * (size / pow(root, double(n)) - 1) / n; // Newton's, for the rounding of 1 / n
    if (isfinite(step)) root += step;
    return T(n % 2 == 0 ? root : copysign(root, double(x)));
}
//: nan
template <class T, class = decltype(vex_scalar<T>() & 1)> auto nan(T code) {
    if constexpr (sizeof(T) == 8) return as_double(code | 0x7ff8000000000000ul);
    else return as_float(uint(code) | 0x7fc00000u);
}

//: fract
template <class T> vex_scalar<T> fract(vex_scalar<T> x, T* whole) {
    *whole = floor(x);
    return isnan(x) ? x : isinf(x) ? copysign(T(0), x) : fmin(x - floor(x), nextafter(T(1), T(0)));
}
//: sincos
template <class T> vex_scalar<T> sincos(vex_scalar<T> x, T* cosine) {
    T sine;
    sincos(x, &sine, cosine);
    return sine;
}
//: lgamma_r
template <class T> vex_scalar<T> lgamma_r(T x, int* gamma_sign) {
    *gamma_sign = sign(sinpi(fmin(x, T(0.5))));
    return lgamma(x);
}

//: isnormal
template <class T, class = vex_scalar<T>> int isnormal(T x) { return isfinite(x) && fabs(x) >= T(sizeof(T) == 4 ? FLT_MIN : DBL_MIN); }
//: isequal
template <class A, class B, class = vex_common<A, B>> int isequal(A a, B b) { return a == b; }
//: isnotequal
template <class A, class B, class = vex_common<A, B>> int isnotequal(A a, B b) { return a != b; }
//: isgreater
template <class A, class B, class = vex_common<A, B>> int isgreater(A a, B b) { return a > b; }
//: isgreaterequal
template <class A, class B, class = vex_common<A, B>> int isgreaterequal(A a, B b) { return a >= b; }
//: isless
template <class A, class B, class = vex_common<A, B>> int isless(A a, B b) { return a < b; }
//: islessequal
template <class A, class B, class = vex_common<A, B>> int islessequal(A a, B b) { return a <= b; }
//: islessgreater
template <class A, class B, class = vex_common<A, B>> int islessgreater(A a, B b) { return a < b || a > b; }
//: isordered
template <class A, class B, class = vex_common<A, B>> int isordered(A a, B b) { return a == a && b == b; }
//: isunordered
template <class A, class B, class = vex_common<A, B>> int isunordered(A a, B b) { return a != a || b != b; }

//: abs_diff
template <class T> vex_unsigned<T> abs_diff(T a, vex_scalar<T> b) { return a < b ? ulong(b) - ulong(a) : ulong(a) - ulong(b); }
//: hadd
template <class T> T hadd(T a, vex_scalar<T> b) { return (a >> 1) + (b >> 1) + (a & b & 1); }
//: rhadd
template <class T> T rhadd(T a, vex_scalar<T> b) { return (a >> 1) + (b >> 1) + ((a | b) & 1); }
//: add_sat
template <class T> T add_sat(T a, vex_scalar<T> b) {
    const T most = vex_greatest<T>(), least = ~most;
    return b > 0 ? (a > most - b ? most : a + b) : (a < least - b ? least : a + b);
}
//: sub_sat
template <class T> T sub_sat(T a, vex_scalar<T> b) {
    const T most = vex_greatest<T>(), least = ~most;
    return b > 0 ? (a < least + b ? least : a - b) : (a > most + b ? most : a - b);
}
//: mad_sat
template <class T> T mad_sat(T a, vex_scalar<T> b, vex_scalar<T> c) {
    const vex_unsigned<T> product = ulong(a) * ulong(b), low = product + ulong(c);
    const T high = mul_hi(a, b) + (low < product) - (c < 0);
    return high == T(T(low) < 0 ? -1 : 0) ? T(low) : high < 0 ? T(~vex_greatest<T>()) : vex_greatest<T>();
}
//: mad_hi
template <class T> T mad_hi(T a, vex_scalar<T> b, vex_scalar<T> c) { return ulong(mul_hi(a, b)) + ulong(c); }
//: mul24
template <class T> T mul24(T a, vex_scalar<T> b) { return uint(a) * uint(b); }
//: mad24
template <class T> T mad24(T a, vex_scalar<T> b, vex_scalar<T> c) { return uint(a) * uint(b) + uint(c); }
//: upsample
template <class T> auto upsample(T high, vex_unsigned<vex_scalar<T>> low) {
    typedef vex_integer<2 * sizeof(T)> wide;
    const typename wide::without_sign bits = ulong(high) << 8 * sizeof(T) | low;
    if constexpr (T(-1) < T(1)) return typename wide::with_sign(bits);
    else return bits;
}
//: bitselect
template <class T> T bitselect(T zeros, vex_scalar<T> ones, vex_scalar<T> mask) {
    union { T value; vex_unsigned<T> bits; } a = {zeros}, b = {ones}, c = {mask};
    a.bits = (a.bits & ~c.bits) | (b.bits & c.bits);
    return a.value;
}

// These take numbers and vectors alike.
//: any
template <class V, class = decltype(vex_lane_t<V>() & 1)> int any(V v) {
    int found = 0;
    VEX_EACH_LANE(k, V) found |= vex_lane(v, k) < 0;
    return found;
}
//: all
template <class V, class = decltype(vex_lane_t<V>() & 1)> int all(V v) {
    int found = 1;
    VEX_EACH_LANE(k, V) found &= vex_lane(v, k) < 0;
    return found;
}
//: dot
template <class V> vex_real<V> dot(V a, V b) {
    vex_real<V> sum = vex_lane(a, 0) * vex_lane(b, 0);
    VEX_EACH_LANE(k, V) if (k > 0) sum += vex_lane(a, k) * vex_lane(b, k);
    return sum;
}
//: cross
template <class V, class = vex_real<V>> V cross(V a, V b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
//: vex_length
template <class V> vex_real<V> vex_length(V v) {
    vex_real<V> size = fabs(vex_lane(v, 0));
    VEX_EACH_LANE(k, V) if (k > 0) size = hypot(size, vex_lane(v, k));
    return size;
}
//: length fast_length
template <class V> vex_real<V> EACH_NAME(V v) { return vex_length(v); }
//: distance fast_distance
template <class V> vex_real<V> EACH_NAME(V a, V b) {
    VEX_EACH_LANE(k, V) vex_lane(a, k) -= vex_lane(b, k);
    return vex_length(a);
}
//: normalize fast_normalize
template <class V, class = vex_real<V>> V EACH_NAME(V v) {
    bool has_infinity = false;
    VEX_EACH_LANE(k, V) has_infinity |= isinf(vex_lane(v, k));
    VEX_EACH_LANE(k, V) if (has_infinity) vex_lane(v, k) = isinf(vex_lane(v, k)) ? sign(vex_lane(v, k)) : 0 * vex_lane(v, k);
    const vex_real<V> size = vex_length(v);
    VEX_EACH_LANE(k, V) if (size != 0) vex_lane(v, k) /= size;
    return v;
}
