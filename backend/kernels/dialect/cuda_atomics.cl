// OpenCL's atomic functions in CUDA, on demand. generate/prelude.cpp explains the `//:` lines.
// clang-format off

//: VEX_ATOMIC vex_atomic_word
// CUDA has no atomics on `long`, and signed 64-bit ones only for the minimum and the maximum.
template <class T> struct vex_atomic_word { typedef T any; typedef T ordered; };
template <> struct vex_atomic_word<long> { typedef unsigned long long any; typedef long long ordered; };
template <> struct vex_atomic_word<ulong> { typedef unsigned long long any; typedef any ordered; };
#define VEX_ATOMIC(name, parameters, function, word, ...) \
    template <class T> T name parameters { return function((typename vex_atomic_word<T>::word*)at, __VA_ARGS__); }

//: atomic_add atom_add
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicAdd, any, value)
//: atomic_sub atom_sub
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicAdd, any, -typename vex_atomic_word<T>::any(value))
//: atomic_inc atom_inc
VEX_ATOMIC(EACH_NAME, (volatile T* at), atomicAdd, any, T(1))
//: atomic_dec atom_dec
VEX_ATOMIC(EACH_NAME, (volatile T* at), atomicAdd, any, T(-1))
//: atomic_xchg atom_xchg
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicExch, any, value)
//: atomic_cmpxchg atom_cmpxchg
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> expected, vex_scalar<T> value), atomicCAS, any, expected, value)
//: atomic_min atom_min
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicMin, ordered, value)
//: atomic_max atom_max
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicMax, ordered, value)
//: atomic_and atom_and
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicAnd, any, value)
//: atomic_or atom_or
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicOr, any, value)
//: atomic_xor atom_xor
VEX_ATOMIC(EACH_NAME, (volatile T* at, vex_scalar<T> value), atomicXor, any, value)

// What atomic_loops.cl would otherwise make of compare-and-swap.
//: vex_atomic_add_float vex_atomic_add_double
#define EACH_NAME atomicAdd
//: vex_atomic_inc_uint
#define vex_atomic_inc_uint atomicInc
//: vex_atomic_dec_uint
#define vex_atomic_dec_uint atomicDec
