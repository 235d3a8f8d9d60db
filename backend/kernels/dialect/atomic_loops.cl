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

//: vex_atomic_add_double
#ifndef vex_atomic_add_double
VEX_ATOMIC_LOOP(vex_atomic_add_double, double, ulong, atom_cmpxchg, old + value)
#endif
//: vex_atomic_min_double
VEX_ATOMIC_LOOP(vex_atomic_min_double, double, ulong, atom_cmpxchg, fmin(old, value))
//: vex_atomic_max_double
VEX_ATOMIC_LOOP(vex_atomic_max_double, double, ulong, atom_cmpxchg, fmax(old, value))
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
