// OpenCL's atomic functions that only some devices have, on demand. generate/prelude.cpp explains the `//:`
// lines.

//: atom_add atom_sub atom_inc atom_dec atom_xchg atom_cmpxchg
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

//: atom_min atom_max atom_and atom_or atom_xor
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif

// NVIDIA's GPUs add reals in one instruction, which atomic_loops.cl would otherwise make of compare-and-swap.
//: vex_atomic_add_float
#ifdef __NV_CL_C_VERSION
#define vex_atomic_add_float vex_atomic_add_float
float vex_atomic_add_float(volatile __global float* at, float value) {
    float old;
    asm volatile("atom.global.add.f32 %0, [%1], %2;" : "=f"(old) : "l"(at), "f"(value) : "memory");
    return old;
}
#endif
