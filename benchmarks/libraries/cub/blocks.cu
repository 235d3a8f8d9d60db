#include "libraries/cub/entries.cuh"

#include <cub/device/device_find.cuh>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_merge.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cuda/std/functional>
#include <cuda/std/utility>

#include <algorithm>

namespace bench {

namespace {

struct is_odd {
    __device__ bool operator()(std::uint32_t item) const { return item % 2 != 0; }
};

/// DevicePartition leaves the second part in reverse order. This turns it round, and hands the count on.
__global__ void finish_partition(std::uint32_t* parted, unsigned n, const std::uint32_t* kept,
                                 std::uint32_t* count) {
    const unsigned first = *kept;
    const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    if (thread == 0) *count = first;
    for (unsigned i = thread; i < (n - first) / 2; i += gridDim.x * blockDim.x)
        cuda::std::swap(parted[first + i], parted[n - 1 - i]);
}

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

contender cub_entries::operator()(const stable_partition& work) const {
    const std::uint32_t* x = on_device(work.x);
    const int n = count_of(work.x);
    const cuda_array<std::uint32_t> parted(work.x.size());
    const cuda_array<std::uint32_t> kept(1);
    const pinned_count count;
    const auto call = [=](void* storage, std::size_t& bytes) {
        const cudaError_t status =
            cub::DevicePartition::If(storage, bytes, x, parted.data(), kept.data(), n, is_odd(), stream());
        if (storage != nullptr)
            finish_partition<<<std::min(n / 1024 + 1, 4096), 256, 0, stream()>>>(parted.data(), n,
                                                                                 kept.data(), count.data());
        return status;
    };
    return make_contender(work, with_storage(call), parted, count);
}

contender cub_entries::operator()(const unique& work) const {
    const std::uint32_t* keys = on_device(work.keys);
    const int n = count_of(work.keys);
    const cuda_array<std::uint32_t> run_keys(work.runs());
    const pinned_count count;
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceSelect::Unique(storage, bytes, keys, run_keys.data(), count.data(), n, stream());
    };
    return make_contender(work, with_storage(call), run_keys, count);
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

contender cub_entries::operator()(const lower_bound& work) const {
    const std::uint32_t* sorted = on_device(work.sorted);
    const std::uint32_t* needles = on_device(work.needles);
    const int n = count_of(work.sorted);
    const int searches = count_of(work.needles);
    const cuda_array<std::uint32_t> positions(work.needles.size());
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceFind::LowerBound(storage, bytes, sorted, n, needles, searches, positions.data(),
                                           cuda::std::less<>(), stream());
    };
    return make_contender(work, with_storage(call), positions);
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
    const auto length = static_cast<int>(work.length);
    const cuda_array<float> totals(work.segments());
    const auto call = [=](void* storage, std::size_t& bytes) {
        if (length > 0)
            return cub::DeviceSegmentedReduce::Sum(storage, bytes, values, totals.data(), segments, length,
                                                   stream());
        return cub::DeviceSegmentedReduce::Sum(storage, bytes, values, totals.data(), segments, offsets,
                                               offsets + 1, stream());
    };
    return make_contender(work, with_storage(call), totals);
}

/// The sort moves the floats as their bits.
contender cub_entries::operator()(const reduce_by_group& work) const {
    const std::uint32_t* keys = on_device(work.keys);
    const auto* value_bits = reinterpret_cast<const std::uint32_t*>(on_device(work.values));
    const int n = count_of(work.keys);
    const cuda_array<std::uint32_t> sorted_keys(work.keys.size());
    const cuda_array<float> sorted_values(work.keys.size());
    const cuda_array<std::uint32_t> group_keys(work.most_groups());
    const cuda_array<float> totals(work.most_groups());
    const pinned_count count;
    const auto sort = [=](void* storage, std::size_t& bytes) {
        auto* sorted_bits = reinterpret_cast<std::uint32_t*>(sorted_values.data());
        return cub::DeviceRadixSort::SortPairs(storage, bytes, keys, sorted_keys.data(), value_bits,
                                               sorted_bits, n, 0, 32, stream());
    };
    const auto sum_runs = [=](void* storage, std::size_t& bytes) {
        const std::uint32_t* runs = sorted_keys.data();
        const float* values = sorted_values.data();
        return cub::DeviceReduce::ReduceByKey(storage, bytes, runs, group_keys.data(), values, totals.data(),
                                              count.data(), cuda::std::plus<>(), n, stream());
    };
    return make_contender(work, with_storage(sort, sum_runs), group_keys, totals, count);
}

} // namespace bench
