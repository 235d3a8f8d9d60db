// What the memory system can do, with no library in the way.
#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

namespace bench {

namespace {

constexpr int threads = 256;

__global__ void saxpy_by_fours(int fours, const float4* __restrict__ x, const float4* __restrict__ z,
                               float4* __restrict__ y) {
    const int i = blockIdx.x * threads + threadIdx.x;
    if (i >= fours) return;
    const float4 a = x[i];
    const float4 b = z[i];
    y[i] = make_float4(a.x + 2 * b.x, a.y + 2 * b.y, a.z + 2 * b.z, a.w + 2 * b.w);
}

struct entries {
    contender operator()(const copy& work) const {
        const float* x = on_device(work.x);
        const cuda_array<float> y(work.x.size());
        return make_contender(work, [=] { y.copy_from(x); }, y);
    }

    contender operator()(const saxpy& work) const {
        const auto* x = reinterpret_cast<const float4*>(on_device(work.x));
        const auto* z = reinterpret_cast<const float4*>(on_device(work.z));
        const int fours = count_of(work.x) / 4;
        const int blocks = (fours + threads - 1) / threads;
        const cuda_array<float> y(work.x.size());
        const auto call = [=] {
            saxpy_by_fours<<<blocks, threads, 0, stream()>>>(fours, x, z,
                                                             reinterpret_cast<float4*>(y.data()));
            complete(cudaGetLastError());
        };
        return make_contender(work, call, y);
    }
};

} // namespace

library plain_cuda_library() {
    return make_library("Plain CUDA", "cudaMemcpyAsync, and a hand-written float4 kernel", entries{});
}

} // namespace bench
