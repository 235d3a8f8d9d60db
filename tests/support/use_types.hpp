// Calls that between them use every part of the prelude that is added on demand.
#pragma once

#include "support/devices.hpp"

#include <vexil/complex.hpp>
#include <vexil/vexil.hpp>

#include <string>
#include <tuple>

namespace test {

/// For CUDA only: the header overloads operators.
inline void use_types(const queue_list& queues) {
    constexpr std::size_t size = 1 << 16;
    vex::vector<cl_float4> quads(queues, size);
    vex::vector<cl_double16> wide(queues, size);
    vex::vector<std::complex<float>> z(queues, size);
    vex::vector<cl_long> counts(queues, size);
    vex::vector<float> reals(queues, size);

    vex::tie(wide, z) =
        std::tie(if_else(wide < dot(quads, quads), fract(wide, &wide), 2), z / conj(z) + reals);
    vex::eval(atomic_min(&counts, 1) + atomic_add(&reals, 1) + atomic_max(&reals, 1));
    vex::inclusive_scan(quads, quads);
    vex::vector<cl_float16> floats(queues, size);
    floats *= vex::vector<vex::float16>(queues, size);

    const vex::scoped_compile_options options(queues, "-DN=2 -Ddot=0");
    const vex::scoped_program_header header(queues, R"(
        __device__ float2 operator*(float2 a, float2 b) {
            return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
        }
        template <class V> __device__ float length(V v) { return v.x; }
        struct float8 { float4 halves[N]; };)");
    VEX_FUNCTION(cl_float2, own, (cl_float2, a), float8 b = {};
                 return a * (float2)(length(a), b.halves[dot].s3););
    VEX_FUNCTION(cl_float2, cached, (const cl_float2*, at), return __ldg(at) + (float2)(1););
    vex::vector<cl_float2> pairs(queues, size);
    pairs = 2 * own(pairs) * pairs;
    pairs = sin(cached(&pairs)) * pairs;
}

} // namespace test
