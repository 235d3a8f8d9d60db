#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif

// In the body of a VEX_FUNCTION, g++'s preprocessor turns DBL_MAX and its kin into casts in the style of C++.
#define double(value) ((double)(value))

// Definitions on demand go here.
