#include "workloads/sorts.hpp"

#include "harness/parallel.hpp"
#include "workloads/checks.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace bench {

namespace {

using uint32_array = host_array<std::uint32_t>;

template <class T, class Less = std::less<>>
bool is_sorted_copy(const host_array<T>& sorted, const input<T>& keys, Less less = {}) {
    return sorted.size() == keys.size() && is_in_order(sorted, less) &&
           checksum(sorted) == checksum(keys.host());
}

std::uint64_t pair_checksum(const auto& keys, const auto& values) {
    return sum_over(keys.size(), [&](std::size_t i) { return hash(hash(keys[i]) + values[i]); });
}

std::uint64_t checksum_below(const uint32_array& keys, std::uint32_t limit) {
    return sum_over(keys.size(), [&](std::size_t i) { return keys[i] < limit ? hash(keys[i]) : 0; });
}

} // namespace

template <class T>
bool sort_keys<T>::is_right(const host_array<T>& sorted) const {
    return is_sorted_copy(sorted, keys);
}

template struct sort_keys<std::uint32_t>;
template struct sort_keys<float>;
template struct sort_keys<std::uint64_t>;

template <class Key, class Value>
bool sort_pairs<Key, Value>::is_right(const host_array<Key>& sorted_keys,
                                      const host_array<Value>& sorted_values) const {
    const auto pair = [&](std::size_t i) { return std::pair(sorted_keys[i], sorted_values[i]); };
    return sorted_keys.size() == keys.size() && sorted_values.size() == keys.size() &&
           all_indices(keys.size() - 1, [&](std::size_t i) { return pair(i) < pair(i + 1); }) &&
           pair_checksum(sorted_keys, sorted_values) == pair_checksum(keys.host(), values.host());
}

template struct sort_pairs<std::uint32_t, std::uint32_t>;
template struct sort_pairs<float, std::uint32_t>;
template struct sort_pairs<std::uint64_t, std::uint64_t>;

bool sort_by_comparator::is_right(const uint32_array& sorted) const {
    return is_sorted_copy(sorted, keys, user_order());
}

/// The result has all the keys that are below its last, and the input has enough copies of that for the rest.
bool top_k::is_right(const uint32_array& least) const {
    if (least.size() != k || !is_in_order(least)) return false;

    const uint32_array& all = keys.host();
    const std::uint32_t last = least[k - 1];
    return checksum_below(least, last) == checksum_below(all, last) &&
           sum_over(all.size(), [&](std::size_t i) { return all[i] <= last; }) >= k;
}

bool segmented_sort::is_right(const uint32_array& sorted) const {
    const uint32_array& unsorted = keys.host();
    const auto is_sorted_segment = [&](std::size_t, std::size_t begin, std::size_t end) {
        std::uint64_t difference = 0;
        for (std::size_t i = begin; i < end; ++i)
            difference += hash(sorted[i]) - hash(unsorted[i]);
        return difference == 0 && std::is_sorted(sorted.data() + begin, sorted.data() + end);
    };
    return sorted.size() == keys.size() && all_segments(offsets.host(), is_sorted_segment);
}

} // namespace bench
