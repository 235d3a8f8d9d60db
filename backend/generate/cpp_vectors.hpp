// Gives a program in C++ the vector types that it mentions. kernels/dialect/cpp_vectors.cl defines them.
#pragma once

#include "generate/device_text.hpp"
#include "generate/dialects.hpp"

#include <string>
#include <string_view>

namespace vex::detail {

/// Declares each vector type that the program uses, with its make_, convert_ and as_ functions.
std::string name_cpp_vectors(const identifiers& program, vector_types own);

/// The reverse, for an OpenCL program: CUDA's `make_float2` and its kin, unless it has its own.
std::string name_cuda_makers(const identifiers& program);

/// Turns OpenCL's `(float2)(a, b)` into a call. C++ would read it as a cast of `b` alone.
std::string with_cpp_literals(std::string_view text, const identifiers& program);

} // namespace vex::detail
