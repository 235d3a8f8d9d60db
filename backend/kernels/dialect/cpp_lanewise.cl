// OpenCL C's built-ins on vector types, for the dialects that are C++, in programs that use any.
// generate/prelude.cpp explains the `//:` lines.
// clang-format off

//: VEX_LANEWISE
// The first vector type among the arguments.
template <class... A> struct vex_first_vector {};
template <bool IsVector, class A, class... Rest> struct vex_pick_vector : vex_first_vector<Rest...> {};
template <class A, class... Rest> struct vex_pick_vector<true, A, Rest...> { typedef A type; };
template <class A, class... Rest> struct vex_first_vector<A, Rest...> : vex_pick_vector<(vex_lanes<A>::count > 1), A, Rest...> {};

// What lane k of a call gets for an argument.
template <class V, class A> vex_lane_t<vex_vector_t<A>> vex_argument(A vector, int k) { return vex_lane(vector, k); }
template <class V, class A> vex_lane_t<A>* vex_argument(A* output, int k) { return &vex_lane(*output, k); }
template <class V, class A, class = vex_scalar<A>> vex_lane_t<V> vex_argument(A number, int) { return number; }

#define VEX_LANE_OF(name) name(vex_argument<V>(arguments, k)...)
#define VEX_LANEWISE(name, Lane, value) \
    template <class... A, class V = typename vex_first_vector<A...>::type> auto name(A... arguments) { \
        [[maybe_unused]] const int k = 0; \
        vex_same_width<Lane, V> result; \
        VEX_EACH_LANE(k, V) vex_lane(result, k) = value; \
        return result; \
    }

//: acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt ceil copysign cos cosh cospi degrees
//: erf erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod fract frexp hypot ldexp lgamma lgamma_r log
//: log10 log1p log2 logb mad maxmag minmag mix modf nextafter pow pown powr radians remainder remquo rint rootn
//: round rsqrt sign sin sincos sinh sinpi smoothstep sqrt step tan tanh tanpi tgamma trunc
//: add_sat bitselect clamp clz hadd mad24 mad_hi mad_sat max min mul24 mul_hi popcount rhadd rotate sub_sat
VEX_LANEWISE(EACH_NAME, vex_lane_t<V>, VEX_LANE_OF(EACH_NAME))

//: abs_diff ilogb nan upsample
VEX_LANEWISE(EACH_NAME, decltype(VEX_LANE_OF(EACH_NAME)), VEX_LANE_OF(EACH_NAME))

//: abs
template <class T> vex_unsigned<T> vex_magnitude(T);
float vex_magnitude(float);
double vex_magnitude(double);
VEX_LANEWISE(abs, decltype(VEX_LANE_OF(vex_magnitude)), VEX_LANE_OF(abs))

//: isequal isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal isnotequal
//: isordered isunordered signbit
VEX_LANEWISE(EACH_NAME, vex_signed<vex_lane_t<V>>, VEX_LANE_OF(EACH_NAME) ? -1 : 0)

//: select
template <class V, class M, class = vex_vector_t<M>> vex_vector_t<V> select(V otherwise, V then, M mask) {
    VEX_EACH_LANE(k, V) if (vex_signed<vex_lane_t<M>>(vex_lane(mask, k)) < 0) vex_lane(otherwise, k) = vex_lane(then, k);
    return otherwise;
}

//: shuffle shuffle2
// Comparisons in place of an index, which would move the vectors out of registers.
template <class V, class M> vex_same_width<vex_lane_t<V>, M> shuffle2(V low, V high, M mask) {
    constexpr int count = vex_lanes<V>::count;
    vex_same_width<vex_lane_t<V>, M> result = {};
    VEX_EACH_LANE(k, M) VEX_EACH_LANE(from, V)
        if ((vex_lane(mask, k) & (count - 1)) == from)
            vex_lane(result, k) = vex_lane(mask, k) & count ? vex_lane(high, from) : vex_lane(low, from);
    return result;
}
template <class V, class M> vex_same_width<vex_lane_t<V>, M> shuffle(V v, M mask) { return shuffle2(v, v, mask); }
