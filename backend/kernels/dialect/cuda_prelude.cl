// What makes OpenCL C's scalar types, limits and built-ins compile in CUDA.

// A function that has a result must not reach its end, or a bare `return`.
#pragma nv_diag_error 117, 940
#pragma nv_diag_suppress 161 // push_macro is unknown here

#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fffffff)
#include "dialect/cpp_scalars.cl"

// What the host's preprocessor makes of INFINITY, HUGE_VAL and NAN in the body of a VEX_FUNCTION.
#define __builtin_inff() INFINITY
#define __builtin_huge_valf() INFINITY
#define __builtin_huge_val() HUGE_VAL
#define __builtin_nanf(payload) NAN

// CUDA's own, under names that keep their meaning if cpp_vectors.cl follows.
typedef uint2 vex_word8;
typedef uint4 vex_word16;

// CUDA's own abs has no unsigned forms.
inline uint abs(uint x) {
    return x;
}

inline ulong abs(ulong x) {
    return x;
}

#define VEX_UNROLL _Pragma("unroll")
#include "dialect/cpp_prelude.cl"

// Definitions on demand go here.
