#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/transform.h>

#include <cstdint>

namespace bench {

namespace {

/// Under this policy every algorithm waits for the stream before it returns.
auto policy() {
    return thrust::cuda::par.on(stream());
}

struct add_twice {
    __host__ __device__ float operator()(float x, float z) const { return x + 2 * z; }
};

struct is_positive {
    __host__ __device__ bool operator()(float x) const { return x > 0; }
};

struct square {
    __host__ __device__ float operator()(float x) const { return x * x; }
};

struct entries {
    contender operator()(const saxpy& work) const {
        const float* x = on_device(work.x);
        const float* z = on_device(work.z);
        const int n = count_of(work.x);
        const cuda_array<float> y(work.x.size(), work.x.lead());
        return make_contender(
            work, [=] { thrust::transform(policy(), x, x + n, z, y.data(), add_twice()); }, y);
    }

    contender operator()(const sum& work) const {
        const float* x = on_device(work.x);
        const int n = count_of(work.x);
        const host_array<float> total(1);
        return make_contender(work, [=] { total[0] = thrust::reduce(policy(), x, x + n); }, total);
    }

    contender operator()(const scan<float>& work) const {
        const float* x = on_device(work.x);
        const int n = count_of(work.x);
        const cuda_array<float> y(work.x.size(), work.x.lead());
        return make_contender(work, [=] { thrust::inclusive_scan(policy(), x, x + n, y.data()); }, y);
    }

    contender operator()(const scan_by_key& work) const {
        const std::uint32_t* keys = on_device(work.keys);
        const float* values = on_device(work.values);
        const int n = count_of(work.keys);
        const cuda_array<float> y(work.keys.size());
        const auto call = [=] { thrust::inclusive_scan_by_key(policy(), keys, keys + n, values, y.data()); };
        return make_contender(work, call, y);
    }

    contender operator()(const reduce_by_key& work) const {
        const std::uint32_t* keys = on_device(work.keys);
        const float* values = on_device(work.values);
        const int n = count_of(work.keys);
        const cuda_array<std::uint32_t> run_keys(work.runs());
        const cuda_array<float> totals(work.runs());
        const host_array<std::uint32_t> count(1);
        const auto call = [=] {
            const auto ends =
                thrust::reduce_by_key(policy(), keys, keys + n, values, run_keys.data(), totals.data());
            count[0] = static_cast<std::uint32_t>(ends.first - run_keys.data());
        };
        return make_contender(work, call, run_keys, totals, count);
    }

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

    contender operator()(const lower_bound& work) const {
        const std::uint32_t* sorted = on_device(work.sorted);
        const std::uint32_t* needles = on_device(work.needles);
        const int n = count_of(work.sorted);
        const int searches = count_of(work.needles);
        const cuda_array<std::uint32_t> positions(work.needles.size());
        const auto call = [=] {
            thrust::lower_bound(policy(), sorted, sorted + n, needles, needles + searches, positions.data());
        };
        return make_contender(work, call, positions);
    }
};

} // namespace

library thrust_library() {
    return make_library("Thrust", "allocates its storage in each call; sums and counts return to the host",
                        entries{});
}

} // namespace bench
