// Atomic functions made of compare-and-swap, in every dialect, on demand. generate/prelude.cpp explains the
// `//:` lines.
// clang-format off

//: VEX_ATOMIC_LOOP
// Stores `update`, a function of `old` and `value`, and returns `old`. The first guess is 0, since a plain
// load would race with the stores.
#define VEX_ATOMIC_LOOP(name, type, word, swap, update)                                     \
    type name(volatile __global type* at, type value) {                                     \
        for (word guess = 0;;) {                                                            \
            const type old = as_##type(guess);                                              \
            const word found = swap((volatile __global word*)at, guess, as_##word(update)); \
            if (found == guess) return old;                                                 \
            guess = found;                                                                  \
        }                                                                                   \
    }

//: vex_atomic_add_float
#ifndef vex_atomic_add_float
VEX_ATOMIC_LOOP(vex_atomic_add_float, float, uint, atomic_cmpxchg, old + value)
#endif
//: vex_atomic_min_float
VEX_ATOMIC_LOOP(vex_atomic_min_float, float, uint, atomic_cmpxchg, fmin(old, value))
//: vex_atomic_max_float
VEX_ATOMIC_LOOP(vex_atomic_max_float, float, uint, atomic_cmpxchg, fmax(old, value))
//: vex_atomic_xchg_float
#define vex_atomic_xchg_float atomic_xchg

//: VEX_HAS_ATOMIC_DOUBLES
#if !defined(__OPENCL_VERSION__) || ((defined(cl_khr_fp64) || defined(cl_amd_fp64)) && defined(cl_khr_int64_base_atomics))
#define VEX_HAS_ATOMIC_DOUBLES 1
#endif

//: vex_atomic_add_double
#if VEX_HAS_ATOMIC_DOUBLES && !defined(vex_atomic_add_double)
VEX_ATOMIC_LOOP(vex_atomic_add_double, double, ulong, atom_cmpxchg, old + value)
#endif
//: vex_atomic_min_double
#if VEX_HAS_ATOMIC_DOUBLES
VEX_ATOMIC_LOOP(vex_atomic_min_double, double, ulong, atom_cmpxchg, fmin(old, value))
#endif
//: vex_atomic_max_double
#if VEX_HAS_ATOMIC_DOUBLES
VEX_ATOMIC_LOOP(vex_atomic_max_double, double, ulong, atom_cmpxchg, fmax(old, value))
#endif
//: vex_atomic_xchg_double
VEX_ATOMIC_LOOP(vex_atomic_xchg_double, double, ulong, atom_cmpxchg, value)

// CUDA's atomicInc and atomicDec, which wrap round at `value`.
//: vex_atomic_inc_uint
#ifndef vex_atomic_inc_uint
VEX_ATOMIC_LOOP(vex_atomic_inc_uint, uint, uint, atomic_cmpxchg, old >= value ? 0u : old + 1)
#endif
//: vex_atomic_dec_uint
#ifndef vex_atomic_dec_uint
VEX_ATOMIC_LOOP(vex_atomic_dec_uint, uint, uint, atomic_cmpxchg, old == 0 || old > value ? value : old - 1)
#endif

//: VEX_BODY_ATOMIC
// In a function that has the address of reals, generate/symbol_table.cpp puts these in place of OpenCL's own.
#ifdef __OPENCL_VERSION__
#define VEX_OVERLOAD(name, space, type, function) \
    __attribute__((overloadable)) type name(volatile space type* at, type value) { return function(at, value); }
#define VEX_LOCAL_ATOMICS(name, narrow) VEX_OVERLOAD(name, __local, int, narrow) VEX_OVERLOAD(name, __local, uint, narrow)
#else
#define VEX_OVERLOAD(name, space, type, function) \
    inline type name(volatile type* at, type value) { return function((type*)at, value); }
#define VEX_LOCAL_ATOMICS(name, narrow)
#endif
#if VEX_HAS_ATOMIC_DOUBLES
#define VEX_WIDE_ATOMICS(name, wide, of_double) \
    VEX_OVERLOAD(name, __global, long, wide) VEX_OVERLOAD(name, __global, ulong, wide) VEX_OVERLOAD(name, __global, double, of_double)
#else
#define VEX_WIDE_ATOMICS(name, wide, of_double)
#endif
#define VEX_BODY_ATOMIC(name, narrow, wide, of_float, of_double) \
    VEX_OVERLOAD(name, __global, int, narrow) VEX_OVERLOAD(name, __global, uint, narrow) VEX_LOCAL_ATOMICS(name, narrow) \
    VEX_OVERLOAD(name, __global, float, of_float) VEX_WIDE_ATOMICS(name, wide, of_double)

//: vex_atomic_add
VEX_BODY_ATOMIC(vex_atomic_add, atomic_add, atom_add, vex_atomic_add_float, vex_atomic_add_double)
//: vex_atomic_sub
#define vex_take_float(at, value) vex_atomic_add_float(at, -(value))
#define vex_take_double(at, value) vex_atomic_add_double(at, -(value))
VEX_BODY_ATOMIC(vex_atomic_sub, atomic_sub, atom_sub, vex_take_float, vex_take_double)
//: vex_atomic_min
VEX_BODY_ATOMIC(vex_atomic_min, atomic_min, atom_min, vex_atomic_min_float, vex_atomic_min_double)
//: vex_atomic_max
VEX_BODY_ATOMIC(vex_atomic_max, atomic_max, atom_max, vex_atomic_max_float, vex_atomic_max_double)
