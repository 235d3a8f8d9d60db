// The work that CUB does. Each family of rows is defined in the file of its name, so they compile in
// parallel.
#pragma once

#include "harness/contender.hpp"
#include "libraries/cuda_array.cuh"

#include <cstddef>
#include <cstdint>
#include <functional>

namespace bench {

struct cub_entries {
    contender operator()(const sum& work) const;
    template <class T>
    contender operator()(const scan<T>& work) const;
    contender operator()(const scan_by_key& work) const;
    contender operator()(const reduce_by_key& work) const;

    template <class T>
    contender operator()(const sort_keys<T>& work) const;
    contender operator()(const sort_pairs& work) const;
    contender operator()(const sort_by_comparator& work) const;
    contender operator()(const top_k& work) const;
    contender operator()(const segmented_sort& work) const;

    contender operator()(const copy_if& work) const;
    contender operator()(const merge& work) const;
    contender operator()(const histogram& work) const;
    contender operator()(const segmented_reduce& work) const;
    contender operator()(const reduce_by_group& work) const;
};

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

// Two families use these, whose kernels are thus compiled once.
cudaError_t cub_sort_pairs(void* storage, std::size_t& bytes, const std::uint32_t* keys,
                           std::uint32_t* sorted_keys, const std::uint32_t* values,
                           std::uint32_t* sorted_values, int n);
cudaError_t cub_sum_runs(void* storage, std::size_t& bytes, const std::uint32_t* keys,
                         std::uint32_t* run_keys, const float* values, float* totals, std::uint32_t* count,
                         int n);

} // namespace bench
