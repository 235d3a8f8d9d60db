#include "libraries/cuda_array.cuh"
#include "libraries/libraries.hpp"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/version.cuh>
#include <cuda/std/functional>

#include <cstdint>
#include <functional>
#include <string>

namespace bench {

namespace {

/// Asks `call(storage, bytes)` how much temporary storage it needs, and allocates that once.
template <class Call>
std::function<void()> with_storage(Call call) {
    std::size_t needed = 0;
    check(call(nullptr, needed));
    const cuda_array<std::byte> storage(needed);
    return [call, storage] {
        std::size_t bytes = storage.bytes();
        complete(call(storage.data(), bytes));
    };
}

struct entries {
    contender operator()(const sum& work) const {
        const float* x = on_device(work.x);
        const int n = count_of(work.x);
        const cuda_array<float> total(1);
        const auto call = [=](void* storage, std::size_t& bytes) {
            return cub::DeviceReduce::Sum(storage, bytes, x, total.data(), n, stream());
        };
        return make_contender(work, with_storage(call), total);
    }

    template <class T>
    contender operator()(const scan<T>& work) const {
        const T* x = on_device(work.x);
        const int n = count_of(work.x);
        const cuda_array<T> y(work.x.size());
        const auto call = [=](void* storage, std::size_t& bytes) {
            return cub::DeviceScan::InclusiveSum(storage, bytes, x, y.data(), n, stream());
        };
        return make_contender(work, with_storage(call), y);
    }

    contender operator()(const scan_by_key& work) const {
        const std::uint32_t* keys = on_device(work.keys);
        const float* values = on_device(work.values);
        const int n = count_of(work.keys);
        const cuda_array<float> y(work.keys.size());
        const auto call = [=](void* storage, std::size_t& bytes) {
            return cub::DeviceScan::InclusiveSumByKey(storage, bytes, keys, values, y.data(), n,
                                                      cuda::std::equal_to<>(), stream());
        };
        return make_contender(work, with_storage(call), y);
    }

    contender operator()(const reduce_by_key& work) const {
        const std::uint32_t* keys = on_device(work.keys);
        const float* values = on_device(work.values);
        const int n = count_of(work.keys);
        const cuda_array<std::uint32_t> run_keys(work.runs());
        const cuda_array<float> totals(work.runs());
        const cuda_array<std::uint32_t> count(1);
        const auto call = [=](void* storage, std::size_t& bytes) {
            return cub::DeviceReduce::ReduceByKey(storage, bytes, keys, run_keys.data(), values,
                                                  totals.data(), count.data(), cuda::std::plus<>(), n,
                                                  stream());
        };
        return make_contender(work, with_storage(call), run_keys, totals, count);
    }
};

} // namespace

library cub_library() {
    const std::string version = std::to_string(CUB_MAJOR_VERSION) + "." + std::to_string(CUB_MINOR_VERSION) +
                                "." + std::to_string(CUB_SUBMINOR_VERSION);
    return make_library("CUB", version + "; storage allocated beforehand; sums and counts stay on the device",
                        entries{});
}

} // namespace bench
