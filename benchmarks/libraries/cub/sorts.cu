#include "libraries/cub/entries.cuh"

#include <cub/device/device_merge_sort.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_segmented_sort.cuh>
#include <cub/device/device_topk.cuh>

#include <array>
#include <memory>

namespace bench {

namespace {

template <class T>
constexpr int all_bits = 8 * sizeof(T);

/// A working copy of an input, and as much room again. A sort leaves its result in whichever half suits it.
template <class T>
class double_array {
public:
    explicit double_array(const input<T>& items)
        : original_(on_device(items)), halves_{cuda_array<T>(items.size()), cuda_array<T>(items.size())},
          buffer_(std::make_shared<cub::DoubleBuffer<T>>(halves_[0].data(), halves_[1].data())) {}

    cub::DoubleBuffer<T>& operator*() const { return *buffer_; }

    void restore() const { current().copy_from(original_); }

    void poison() const {
        for (const cuda_array<T>& half : halves_)
            half.poison();
    }

    host_array<T> read() const { return current().read(); }

private:
    const cuda_array<T>& current() const { return halves_[buffer_->selector]; }

    const T* original_;
    std::array<cuda_array<T>, 2> halves_;
    std::shared_ptr<cub::DoubleBuffer<T>> buffer_;
};

struct device_user_order {
    __device__ bool operator()(std::uint32_t a, std::uint32_t b) const {
        return (a ^ user_order::flipped) < (b ^ user_order::flipped);
    }
};

} // namespace

template <class T>
contender cub_entries::operator()(const sort_keys<T>& work) const {
    const double_array<T> keys(work.keys);
    const int n = count_of(work.keys);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(storage, bytes, *keys, n, 0, all_bits<T>, stream());
    };
    return make_contender(work, with_storage(call), keys);
}

template contender cub_entries::operator()(const sort_keys<std::uint32_t>&) const;
template contender cub_entries::operator()(const sort_keys<float>&) const;
template contender cub_entries::operator()(const sort_keys<std::uint64_t>&) const;

template <class Key, class Value>
contender cub_entries::operator()(const sort_pairs<Key, Value>& work) const {
    const double_array<Key> keys(work.keys);
    const double_array<Value> values(work.values);
    const int n = count_of(work.keys);
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortPairs(storage, bytes, *keys, *values, n, 0, all_bits<Key>, stream());
    };
    return make_contender(work, with_storage(call), keys, values);
}

template contender cub_entries::operator()(const sort_uint32_pairs&) const;
template contender cub_entries::operator()(const sort_pairs<float, std::uint32_t>&) const;
template contender cub_entries::operator()(const sort_pairs<std::uint64_t, std::uint64_t>&) const;

contender cub_entries::operator()(const sort_by_comparator& work) const {
    const std::uint32_t* original = on_device(work.keys);
    const int n = count_of(work.keys);
    const cuda_array<std::uint32_t> keys(work.keys.size());
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceMergeSort::StableSortKeys(storage, bytes, keys.data(), n, device_user_order(),
                                                    stream());
    };
    return make_contender(work, with_storage(call),
                          in_place<cuda_array<std::uint32_t>>{keys, [=] { keys.copy_from(original); }});
}

/// DeviceTopK gives its keys in no order, and its caller must say that this will do.
contender cub_entries::operator()(const top_k& work) const {
    namespace execution = cuda::execution;
    const cuda::std::execution::env unordered{
        cuda::stream_ref(stream()),
        execution::require(execution::determinism::not_guaranteed, execution::output_ordering::unsorted)};
    const std::uint32_t* keys = on_device(work.keys);
    const int n = count_of(work.keys);
    const auto k = static_cast<int>(work.k);
    const cuda_array<std::uint32_t> selected(work.k);
    const cuda_array<std::uint32_t> least(work.k);
    const auto select = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceTopK::MinKeys(storage, bytes, keys, selected.data(), n, k, unordered);
    };
    const auto sort = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceRadixSort::SortKeys(storage, bytes, selected.data(), least.data(), k, 0,
                                              all_bits<std::uint32_t>, stream());
    };
    return make_contender(work, with_storage(select, sort), least);
}

contender cub_entries::operator()(const segmented_sort& work) const {
    const double_array<std::uint32_t> keys(work.keys);
    const std::uint32_t* offsets = on_device(work.offsets);
    const int n = count_of(work.keys);
    const int segments = count_of(work.offsets) - 1;
    const auto call = [=](void* storage, std::size_t& bytes) {
        return cub::DeviceSegmentedSort::StableSortKeys(storage, bytes, *keys, n, segments, offsets,
                                                        offsets + 1, stream());
    };
    return make_contender(work, with_storage(call), keys);
}

} // namespace bench
