// OpenCL C's native_ and half_ functions for the host, on demand, as the exact ones. generate/prelude.cpp
// explains the
// `//:` lines.
// clang-format off

//: native_divide half_divide
#define EACH_NAME(a, b) ((a) / (b))
//: native_recip half_recip
#define EACH_NAME(x) (1 / (x))
//: native_cos half_cos
#define EACH_NAME cos
//: native_exp half_exp
#define EACH_NAME exp
//: native_exp10 half_exp10
#define EACH_NAME exp10
//: native_exp2 half_exp2
#define EACH_NAME exp2
//: native_log half_log
#define EACH_NAME log
//: native_log10 half_log10
#define EACH_NAME log10
//: native_log2 half_log2
#define EACH_NAME log2
//: native_powr half_powr
#define EACH_NAME powr
//: native_rsqrt half_rsqrt
#define EACH_NAME rsqrt
//: native_sin half_sin
#define EACH_NAME sin
//: native_sqrt half_sqrt
#define EACH_NAME sqrt
//: native_tan half_tan
#define EACH_NAME tan
