// What makes OpenCL C compile as C++ for the host, under GCC or Clang, with no header.
// clang-format off
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#include "dialect/cpp_scalars.cl"

typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;

#include "dialect/cpu_entry.cl"
#include "dialect/cpu_division.cl"

#define __kernel static
#define __global
#define __local
#define __constant
#define __private
#define kernel __kernel
#define global
#define local
#define constant
#define private
#define restrict __restrict

#define VEX_INLINE inline __attribute__((always_inline))
#define VEX_UNROLL _Pragma("GCC unroll 32")

// These match only numbers, and leave vectors to cpp_lanewise.cl.
template <class A, class B, class = decltype(bool(A()) + bool(B()))> auto min(A a, B b) -> decltype(true ? A() : B()) { return b < a || a != a ? b : a; }
template <class A, class B, class = decltype(bool(A()) + bool(B()))> auto max(A a, B b) -> decltype(true ? A() : B()) { return a < b || a != a ? b : a; }

VEX_INLINE int __popc(uint x) { return __builtin_popcount(x); }
VEX_INLINE int __popcll(ulong x) { return __builtin_popcountl(x); }
VEX_INLINE int __clz(uint x) { return x == 0 ? 32 : __builtin_clz(x); }
VEX_INLINE int __clzll(ulong x) { return x == 0 ? 64 : __builtin_clzl(x); }
VEX_INLINE long __mul64hi(long a, long b) { return (__int128)a * b >> 64; }
VEX_INLINE ulong __umul64hi(ulong a, ulong b) { return (unsigned __int128)a * b >> 64; }
#include "dialect/cpp_prelude.cl"

// Definitions on demand go here.
