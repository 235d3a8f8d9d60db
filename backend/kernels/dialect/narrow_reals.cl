// Reals of 16 bits, in every dialect, on demand. generate/prelude.cpp explains the `//:` lines. They are structs,
// so that nothing can compute on their bits by mistake. The conversions have no branches, and so are vectorised.
// clang-format off

//: vex_float16 vex_bfloat16
typedef struct { ushort bits; } EACH_NAME;

//: vex_float16_to_float
static inline float vex_float16_to_float(vex_float16 x) {
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(x.bits));
    return wide;
#else
    const uint bias_gap = 112u << 23, magnitude = x.bits & 0x7fffu, moved = (magnitude << 13) + bias_gap;
    const uint subnormal = as_uint((float)(int)magnitude * 0x1p-24f);
    const uint size = magnitude < 0x400u ? subnormal : magnitude < 0x7c00u ? moved : moved + bias_gap;
    return as_float(size | (uint)(x.bits & 0x8000u) << 16);
#endif
}

//: vex_float16_from_float
static inline vex_float16 vex_float16_from_float(float x) {
    vex_float16 narrow;
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(x));
#else
    const uint magnitude = as_uint(x) & 0x7fffffffu;
    const uint normal = (magnitude - (112u << 23) + 0xfffu + (magnitude >> 13 & 1)) >> 13;
    const uint subnormal = as_uint(as_float(magnitude) + 0.5f) - 0x3f000000u; // the sum rounds to its last digit
    const uint size = magnitude < 113u << 23 ? subnormal : normal < 0x7c00u ? normal : 0x7c00u;
    narrow.bits = magnitude > 0x7f800000u ? 0x7fffu : size | (as_uint(x) >> 16 & 0x8000u);
#endif
    return narrow;
}

//: vex_bfloat16_to_float
static inline float vex_bfloat16_to_float(vex_bfloat16 x) { return as_float((uint)x.bits << 16); }

//: vex_bfloat16_from_float
static inline vex_bfloat16 vex_bfloat16_from_float(float x) {
    vex_bfloat16 narrow;
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(narrow.bits) : "f"(x));
#else
    const uint all = as_uint(x);
    narrow.bits = (all & 0x7fffffffu) > 0x7f800000u ? 0x7fffu : (all + 0x7fffu + (all >> 16 & 1)) >> 16;
#endif
    return narrow;
}

//: vex_odd_float
// An inexact double gives the float beside it that is odd, so that rounding that again does no harm.
static inline float vex_odd_float(double x) {
    const float near = (float)x;
    const uint is_too_large = x < 0 ? near < x : near > x;
    return near < x || near > x ? as_float((as_uint(near) - is_too_large) | 1u) : near;
}
