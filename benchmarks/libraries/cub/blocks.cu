#include "libraries/cub/entries.cuh"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>

#include <algorithm>

namespace bench {

namespace {

struct is_odd {
    __device__ bool operator()(std::uint32_t item) const { return item % 2 != 0; }
};

} // namespace

contender cub_entries::operator()(const copy_if& work) const {
    const std::uint32_t* x = on_device(work.x);
    const int n = count_of(work.x);
    const cuda_array<std::uint32_t> kept(work.x.size());
    const cuda_array<std::uint32_t> count(1);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceSelect::If(storage, bytes, x, kept.data(), count.data(), n, is_odd(), stream());
    };
    return make_contender(work, with_storage(call), kept, count);
}

contender cub_entries::operator()(const merge& work) const {
    const std::uint32_t* a = on_device(work.a);
    const std::uint32_t* b = on_device(work.b);
    const int a_size = count_of(work.a);
    const int b_size = count_of(work.b);
    const cuda_array<std::uint32_t> merged(work.a.size() + work.b.size());
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceMerge::MergeKeys(storage, bytes, a, a_size, b, b_size, merged.data(),
                                           cuda::std::less<>(), stream());
    };
    return make_contender(work, with_storage(call), merged);
}

contender cub_entries::operator()(const histogram& work) const {
    constexpr int bins = histogram::bins;
    const std::uint8_t* samples = on_device(work.samples);
    const int n = count_of(work.samples);
    const cuda_array<std::uint32_t> counts(bins);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceHistogram::HistogramEven(storage, bytes, samples, counts.data(), bins + 1, 0, bins,
                                                   n, stream());
    };
    return make_contender(work, with_storage(call), counts);
}

contender cub_entries::operator()(const segmented_reduce& work) const {
    const float* values = on_device(work.values);
    const std::uint32_t* offsets = on_device(work.offsets);
    const int segments = count_of(work.offsets) - 1;
    const cuda_array<float> totals(work.segments());
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceSegmentedReduce::Sum(storage, bytes, values, totals.data(), segments, offsets,
                                               offsets + 1, stream());
    };
    return make_contender(work, with_storage(call), totals);
}

/// The sort moves the floats as their bits. The two steps take turns with one temporary storage.
contender cub_entries::operator()(const reduce_by_group& work) const {
    const std::uint32_t* keys = on_device(work.keys);
    const auto* value_bits = reinterpret_cast<const std::uint32_t*>(on_device(work.values));
    const int n = count_of(work.keys);
    const cuda_array<std::uint32_t> sorted_keys(work.keys.size());
    const cuda_array<float> sorted_values(work.keys.size());
    const cuda_array<std::uint32_t> group_keys(work.most_groups());
    const cuda_array<float> totals(work.most_groups());
    const cuda_array<std::uint32_t> count(1);
    const auto call = [=](void* storage, std::size_t& bytes) {
        std::size_t sort_bytes = bytes;
        check(cub_sort_pairs(storage, sort_bytes, keys, sorted_keys.data(), value_bits,
                             reinterpret_cast<std::uint32_t*>(sorted_values.data()), n));
        const cudaError_t status = cub_sum_runs(storage, bytes, sorted_keys.data(), group_keys.data(),
                                                sorted_values.data(), totals.data(), count.data(), n);
        bytes = std::max(bytes, sort_bytes);
        return status;
    };
    return make_contender(work, with_storage(call), group_keys, totals, count);
}

} // namespace bench
