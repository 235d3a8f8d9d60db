// Thrust calls CUB and adds an allocation and a wait, so it runs only the work that CUB has no call for.
#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/transform.h>

#include <cstdint>

namespace bench {

namespace {

/// Under this policy every algorithm waits for the stream before it returns.
auto policy() {
    return thrust::cuda::par.on(stream());
}

struct is_positive {
    __host__ __device__ bool operator()(float x) const { return x > 0; }
};

struct square {
    __host__ __device__ float operator()(float x) const { return x * x; }
};

struct thrust_entries {
    contender operator()(const pipeline& work) const {
        const float* x = on_device(work.values);
        const auto pairs = thrust::make_zip_iterator(on_device(work.keys), x);
        const int n = count_of(work.keys);
        const cuda_array<std::uint32_t> kept_keys(n);
        const cuda_array<std::uint32_t> run_keys(n);
        const cuda_array<float> kept(n);
        const cuda_array<float> totals(n);
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            const auto first = thrust::make_zip_iterator(kept_keys.data(), kept.data());
            const auto left = thrust::copy_if(policy(), pairs, pairs + n, x, first, is_positive()) - first;
            thrust::transform(policy(), kept.data(), kept.data() + left, kept.data(), square());
            const std::uint32_t* keys = kept_keys.data();
            const float* squares = kept.data();
            const auto ends =
                thrust::reduce_by_key(policy(), keys, keys + left, squares, run_keys.data(), totals.data());
            count[0] = static_cast<std::uint32_t>(ends.first - run_keys.data());
        };
        return make_contender(work, call, run_keys, totals, count);
    }
};

} // namespace

library thrust_library() {
    return make_library("Thrust", "allocates its storage in each call; counts return to the host",
                        thrust_entries{});
}

} // namespace bench
