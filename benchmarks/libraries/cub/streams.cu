#include "libraries/cub/entries.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/std/functional>
#include <cuda/std/tuple>

namespace bench {

/// CUB's tuned policies are chosen by its own functor.
template <class T>
using device_operation = std::conditional_t<std::is_arithmetic_v<T>, cuda::std::plus<T>, compose>;

struct add_twice {
    __device__ float operator()(float x, float z) const { return x + 2 * z; }
};

contender cub_entries::operator()(const saxpy& work) const {
    const cuda::std::tuple inputs(on_device(work.x), on_device(work.z));
    const int n = count_of(work.x);
    const cuda_array<float> y(work.x.size(), work.x.lead());
    const auto call = [=] {
        complete(cub::DeviceTransform::Transform(inputs, y.data(), n, add_twice(), stream()));
    };
    return make_contender(work, call, y);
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

contender cub_entries::operator()(const min_element& work) const {
    const float* x = on_device(work.x);
    const int n = count_of(work.x);
    const cuda_array<float> least(1);
    const pinned_count index;
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceReduce::ArgMin(storage, bytes, x, least.data(), index.data(), n, stream());
    };
    return make_contender(work, with_storage(call), index);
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

template <class Key, class T>
contender cub_entries::operator()(const scan_by_key<Key, T>& work) const {
    const Key* keys = on_device(work.keys);
    const T* values = on_device(work.values);
    const int n = count_of(work.keys);
    const cuda_array<T> y(work.keys.size());
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceScan::InclusiveSumByKey(storage, bytes, keys, values, y.data(), n,
                                                  cuda::std::equal_to<>(), stream());
    };
    return make_contender(work, with_storage(call), y);
}

template contender cub_entries::operator()(const scan_by_key<std::uint32_t, float>&) const;
template contender cub_entries::operator()(const scan_by_key<std::int64_t, double>&) const;

template <class Key, class T>
contender cub_entries::operator()(const reduce_by_key<Key, T>& work) const {
    const Key* keys = on_device(work.keys);
    const T* values = on_device(work.values);
    const int n = count_of(work.keys);
    const cuda_array<Key> run_keys(work.runs());
    const cuda_array<T> totals(work.runs());
    const cuda_array<std::uint32_t> count(1);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceReduce::ReduceByKey(storage, bytes, keys, run_keys.data(), values, totals.data(),
                                              count.data(), cuda::std::plus<>(), n, stream());
    };
    return make_contender(work, with_storage(call), run_keys, totals, count);
}

template contender cub_entries::operator()(const reduce_by_key<std::uint32_t, float>&) const;
template contender cub_entries::operator()(const reduce_by_key<std::int64_t, double>&) const;

} // namespace bench
