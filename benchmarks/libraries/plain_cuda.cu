// What the memory system and the driver can do, with no library in the way.
#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

#include <cudaTypedefs.h>

#include <array>

namespace bench {

namespace {

constexpr int threads = 256;

__global__ void saxpy_by_fours(int n, const float* __restrict__ x, const float* __restrict__ z,
                               float* __restrict__ y) {
    const int first = 4 * (blockIdx.x * threads + threadIdx.x);
    if (first + 4 <= n) {
        const float4 a = *reinterpret_cast<const float4*>(x + first);
        const float4 b = *reinterpret_cast<const float4*>(z + first);
        *reinterpret_cast<float4*>(y + first) = {a.x + 2 * b.x, a.y + 2 * b.y, a.z + 2 * b.z, a.w + 2 * b.w};
    } else {
        for (int i = first; i < n; ++i)
            y[i] = x[i] + 2 * z[i];
    }
}

__global__ void saxpy_by_ones(int n, const float* __restrict__ x, const float* __restrict__ z,
                              float* __restrict__ y) {
    const int first = 4 * blockIdx.x * threads + threadIdx.x;
#pragma unroll
    for (int i = first; i < first + 4 * threads; i += threads)
        if (i < n) y[i] = x[i] + 2 * z[i];
}

/// Queues the kernel with the driver's own call, which costs less than the runtime's.
std::function<void()> saxpy_launcher(const saxpy& work, const cuda_array<float>& y) {
    cudaFunction_t kernel = nullptr;
    check(cudaGetFuncBySymbol(
        &kernel, reinterpret_cast<const void*>(work.x.lead() == 0 ? saxpy_by_fours : saxpy_by_ones)));
    void* entry = nullptr;
    check(cudaGetDriverEntryPointByVersion("cuLaunchKernel", &entry, CUDART_VERSION, cudaEnableDefault));

    return [=, n = count_of(work.x), x = on_device(work.x), z = on_device(work.z), to = y.data()]() mutable {
        std::array<void*, 4> arguments{&n, &x, &z, &to};
        const auto launch = reinterpret_cast<PFN_cuLaunchKernel_v4000>(entry);
        const unsigned blocks = (n - 1) / (4 * threads) + 1;
        if (launch(kernel, blocks, 1, 1, threads, 1, 1, 0, stream(), arguments.data(), nullptr) !=
            CUDA_SUCCESS)
            throw std::runtime_error("cuLaunchKernel failed");
    };
}

struct entries {
    contender operator()(const copy& work) const {
        const float* x = on_device(work.x);
        const cuda_array<float> y(work.x.size());
        return make_contender(work, [=] { y.copy_from(x); }, y);
    }

    contender operator()(const saxpy& work) const {
        const cuda_array<float> y(work.x.size(), work.x.lead());
        const auto call = [launch = saxpy_launcher(work, y)] {
            launch();
            complete(cudaSuccess);
        };
        return make_contender(work, call, y);
    }

    contender operator()(const launches& work) const {
        const cuda_array<float> y(work.each.x.size());
        const auto call = [launch = saxpy_launcher(work.each, y)] {
            for (int made = 0; made < launches::count; ++made)
                launch();
        };
        return make_contender(work, call, in_place<cuda_array<float>>{y, [] { complete(cudaSuccess); }});
    }

    contender operator()(const upload& work) const {
        const cuda_array<float> y(work.x.size());
        const auto call = [=, x = work.x.host()] {
            complete(cudaMemcpyAsync(y.data(), x.data(), y.bytes(), cudaMemcpyHostToDevice, stream()));
        };
        return make_contender(work, call, y);
    }

    contender operator()(const download& work) const {
        const host_array<float> y(work.x.size());
        const auto call = [=, x = on_device(work.x), bytes = work.x.bytes()] {
            complete(cudaMemcpyAsync(y.data(), x, bytes, cudaMemcpyDeviceToHost, stream()));
        };
        return make_contender(work, call, y);
    }
};

} // namespace

library plain_cuda_library() {
    return make_library("Plain CUDA", "cudaMemcpyAsync, and hand-written kernels under cuLaunchKernel",
                        entries{});
}

} // namespace bench
