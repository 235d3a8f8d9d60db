// OpenCL's 64-bit atomic functions, on demand. generate/prelude.cpp explains the `//:` lines.

//: atom_add atom_sub atom_inc atom_dec atom_xchg atom_cmpxchg
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

//: atom_min atom_max atom_and atom_or atom_xor
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#endif
