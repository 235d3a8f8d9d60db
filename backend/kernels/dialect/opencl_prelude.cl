// Nobody reads warnings, and these three mean a wrong result.
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wreturn-type"
#pragma clang diagnostic error "-Wexcess-initializers"
#pragma clang diagnostic error "-Wint-conversion"

#if defined(cl_khr_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#elif defined(cl_amd_fp64)
#pragma OPENCL EXTENSION cl_amd_fp64 : enable
#endif

// In the body of a VEX_FUNCTION, g++'s preprocessor turns DBL_MAX and its kin into casts in the style of C++.
#define double(value) ((double)(value))

// Definitions on demand go here.
