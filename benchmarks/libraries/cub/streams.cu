#include "libraries/cub/entries.cuh"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <cuda/execution>
#include <cuda/std/functional>
#include <cuda/std/tuple>

#include <memory>
#include <optional>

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

/// CUB offers this sum only through a call that allocates. With this, only the first call does.
class kept_storage {
public:
    void* allocate_sync(std::size_t bytes, std::size_t /*alignment*/) const {
        if (!*memory_ || (*memory_)->bytes() < bytes) memory_->emplace(bytes);
        return (*memory_)->data();
    }
    void* allocate(cuda::stream_ref, std::size_t bytes, std::size_t alignment) const {
        return allocate_sync(bytes, alignment);
    }
    void deallocate_sync(void*, std::size_t, std::size_t) const noexcept {}
    void deallocate(cuda::stream_ref, void*, std::size_t, std::size_t) const noexcept {}

    bool operator==(const kept_storage&) const = default;

private:
    using memory = std::optional<cuda_array<std::byte>>;
    std::shared_ptr<memory> memory_ = std::make_shared<memory>();
};

template <class T>
contender cub_entries::operator()(const exact_sum<T>& work) const {
    const T* x = on_device(work.x);
    const int n = count_of(work.x);
    const cuda_array<T> total(1);
    const cuda::std::execution::env choices{
        cuda::stream_ref(stream()), cuda::std::execution::prop(cuda::mr::get_memory_resource, kept_storage()),
        cuda::execution::require(cuda::execution::determinism::gpu_to_gpu)};
    const auto call = [=] { complete(cub::DeviceReduce::Sum(x, total.data(), n, choices)); };
    contender entry = make_contender(work, call, total);
    entry.is_right = [=] { return work.is_nearly_right(total.read()); };
    return entry;
}

template contender cub_entries::operator()(const exact_sum<float>&) const;
template contender cub_entries::operator()(const exact_sum<double>&) const;

} // namespace bench
