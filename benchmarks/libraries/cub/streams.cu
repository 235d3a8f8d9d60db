#include "libraries/cub/entries.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cuda/std/functional>

namespace bench {

/// CUB's tuned policies are chosen by its own functor.
template <class T>
using device_operation = std::conditional_t<std::is_arithmetic_v<T>, cuda::std::plus<T>, compose>;

cudaError_t cub_sum_runs(void* storage, std::size_t& bytes, const std::uint32_t* keys,
                         std::uint32_t* run_keys, const float* values, float* totals, std::uint32_t* count,
                         int n) {
    return cub::DeviceReduce::ReduceByKey(storage, bytes, keys, run_keys, values, totals, count,
                                          cuda::std::plus<>(), n, stream());
}

contender cub_entries::operator()(const sum& work) const {
    const float* x = on_device(work.x);
    const int n = count_of(work.x);
    const cuda_array<float> total(1);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceReduce::Sum(storage, bytes, x, total.data(), n, stream());
    };
    return make_contender(work, with_storage(call), total);
}

template <class T>
contender cub_entries::operator()(const scan<T>& work) const {
    const T* x = on_device(work.x);
    const int n = count_of(work.x);
    const cuda_array<T> y(work.x.size(), work.x.lead());
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveScan(storage, bytes, x, y.data(), device_operation<T>(), n,
                                              stream());
    };
    return make_contender(work, with_storage(call), y);
}

template contender cub_entries::operator()(const scan<affine>&) const;
template contender cub_entries::operator()(const scan<matrix2>&) const;
template contender cub_entries::operator()(const scan<std::uint8_t>&) const;
template contender cub_entries::operator()(const scan<std::uint16_t>&) const;
template contender cub_entries::operator()(const scan<std::uint32_t>&) const;
template contender cub_entries::operator()(const scan<float>&) const;
template contender cub_entries::operator()(const scan<std::uint64_t>&) const;
template contender cub_entries::operator()(const scan<double>&) const;

contender cub_entries::operator()(const scan_by_key& work) const {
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

contender cub_entries::operator()(const reduce_by_key& work) const {
    const std::uint32_t* keys = on_device(work.keys);
    const float* values = on_device(work.values);
    const int n = count_of(work.keys);
    const cuda_array<std::uint32_t> run_keys(work.runs());
    const cuda_array<float> totals(work.runs());
    const cuda_array<std::uint32_t> count(1);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub_sum_runs(storage, bytes, keys, run_keys.data(), values, totals.data(), count.data(), n);
    };
    return make_contender(work, with_storage(call), run_keys, totals, count);
}

} // namespace bench
