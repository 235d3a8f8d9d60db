// The work that CUB does. Each family of rows is defined in the file of its name, so they compile in
// parallel.
#pragma once

#include "harness/contender.hpp"
#include "libraries/cuda_array.cuh"

#include <cub/version.cuh>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>

static_assert(CUB_VERSION >= 300500, "CUB is too old: scripts/benchmark installs it, or set VEXIL_CCCL_DIR");

namespace bench {

struct cub_entries {
    contender operator()(const saxpy& work) const;
    contender operator()(const sum& work) const;
    contender operator()(const min_element& work) const;
    template <class T>
    contender operator()(const scan<T>& work) const;
    template <class Key, class T>
    contender operator()(const scan_by_key<Key, T>& work) const;
    template <class Key, class T>
    contender operator()(const reduce_by_key<Key, T>& work) const;
    template <class T>
    contender operator()(const exact_sum<T>& work) const;

    template <class T>
    contender operator()(const sort_keys<T>& work) const;
    template <class Key, class Value>
    contender operator()(const sort_pairs<Key, Value>& work) const;
    contender operator()(const sort_by_comparator& work) const;
    contender operator()(const top_k& work) const;
    contender operator()(const segmented_sort& work) const;

    contender operator()(const copy_if& work) const;
    contender operator()(const stable_partition& work) const;
    contender operator()(const unique& work) const;
    contender operator()(const merge& work) const;
    contender operator()(const lower_bound& work) const;
    contender operator()(const histogram& work) const;
    contender operator()(const segmented_reduce& work) const;
    contender operator()(const reduce_by_group& work) const;
};

/// Asks each `step(storage, bytes)` how much temporary storage it needs, and allocates the most, once. The
/// result queues the steps in turn, and waits.
template <class... Steps>
std::function<void()> with_storage(Steps... steps) {
    const auto bytes_after = [](const auto& step, void* storage, std::size_t bytes) {
        check(step(storage, bytes));
        return bytes;
    };
    // A null pointer would make a step ask again, and do nothing.
    const cuda_array<std::byte> storage(std::max({std::size_t{1}, bytes_after(steps, nullptr, 0)...}));
    return [=] {
        (bytes_after(steps, storage.data(), storage.bytes()), ...);
        complete(cudaSuccess);
    };
}

} // namespace bench
