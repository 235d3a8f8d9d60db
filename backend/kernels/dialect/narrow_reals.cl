// Reals of 16 bits, in every dialect, on demand. generate/prelude.cpp explains the `//:` lines. Their types
// have no arithmetic, so that nothing can compute on their bits by mistake. The conversions have no branches,
// and so are vectorised.
// clang-format off

//: VEX_NARROW_TYPE VEX_NARROW_BITS VEX_FROM_BITS
#ifdef __cplusplus // GCC does not vectorise a loop that copies structs
#define VEX_NARROW_TYPE(name) enum class name : ushort {}
#define VEX_NARROW_BITS(x) ((ushort)(x))
#define VEX_FROM_BITS(name, bits) ((name)(bits))
#else
#define VEX_NARROW_TYPE(name) typedef struct { ushort bits; } name
#define VEX_NARROW_BITS(x) (x).bits
#define VEX_FROM_BITS(name, bits) (name){bits}
#endif

//: vex_float16 vex_bfloat16
VEX_NARROW_TYPE(EACH_NAME);

//: vex_float16_to_float
static inline float vex_float16_to_float(vex_float16 x) {
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    float wide;
    asm("cvt.f32.f16 %0, %1;" : "=f"(wide) : "h"(VEX_NARROW_BITS(x)));
    return wide;
#else
    const uint bias_gap = 112u << 23, magnitude = VEX_NARROW_BITS(x) & 0x7fffu, moved = (magnitude << 13) + bias_gap;
    const uint subnormal = as_uint((float)(int)magnitude * 0x1p-24f);
    const uint size = magnitude < 0x400u ? subnormal : magnitude < 0x7c00u ? moved : moved + bias_gap;
    return as_float(size | (uint)(VEX_NARROW_BITS(x) & 0x8000u) << 16);
#endif
}

//: vex_float16_from_float
static inline vex_float16 vex_float16_from_float(float x) {
    ushort bits;
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
#else
    const uint magnitude = as_uint(x) & 0x7fffffffu;
    const uint normal = (magnitude - (112u << 23) + 0xfffu + (magnitude >> 13 & 1)) >> 13;
    const uint subnormal = as_uint(as_float(magnitude) + 0.5f) - 0x3f000000u; // the sum rounds to its last digit
    const uint size = magnitude < 113u << 23 ? subnormal : normal < 0x7c00u ? normal : 0x7c00u;
    bits = magnitude > 0x7f800000u ? 0x7fffu : size | (as_uint(x) >> 16 & 0x8000u);
#endif
    return VEX_FROM_BITS(vex_float16, bits);
}

//: vex_bfloat16_to_float
static inline float vex_bfloat16_to_float(vex_bfloat16 x) { return as_float((uint)VEX_NARROW_BITS(x) << 16); }

//: vex_bfloat16_from_float
static inline vex_bfloat16 vex_bfloat16_from_float(float x) {
    ushort bits;
#if __CUDA_ARCH__ >= 800
    asm("cvt.rn.bf16.f32 %0, %1;" : "=h"(bits) : "f"(x));
#else
    const uint all = as_uint(x);
    bits = (all & 0x7fffffffu) > 0x7f800000u ? 0x7fffu : (all + 0x7fffu + (all >> 16 & 1)) >> 16;
#endif
    return VEX_FROM_BITS(vex_bfloat16, bits);
}

//: vex_odd_float
// An inexact double gives the float beside it that is odd, so that rounding that again does no harm.
static inline float vex_odd_float(double x) {
    const float near = (float)x;
    const uint is_too_large = x < 0 ? near < x : near > x;
    return near < x || near > x ? as_float((as_uint(near) - is_too_large) | 1u) : near;
}
