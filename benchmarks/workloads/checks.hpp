// Checks that need no reference result, and so run in parallel. A result that is in order and has the
// checksum of its input is the sorted input, but for a chance of about 2^-64.
#pragma once

#include "harness/host_array.hpp"
#include "harness/parallel.hpp"
#include "workloads/distributions.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <functional>

namespace bench {

inline std::uint64_t hash(std::uint64_t bits) {
    return random_bits(1, bits);
}

inline std::uint64_t hash(std::uint32_t bits) {
    return hash(std::uint64_t{bits});
}

inline std::uint64_t hash(float item) {
    return hash(std::bit_cast<std::uint32_t>(item));
}

/// The same for every order of the items.
template <class T>
std::uint64_t checksum(const host_array<T>& items) {
    return sum_over(items.size(), [&](std::size_t i) { return hash(items[i]); });
}

template <class T, class Less = std::less<>>
bool is_in_order(const host_array<T>& items, Less less = {}) {
    return all_indices(items.size(), [&](std::size_t i) { return i == 0 || !less(items[i], items[i - 1]); });
}

/// Whether `holds(segment, begin, end)` for every segment. Each goes to the core that has its first item.
template <class Predicate>
bool all_segments(const host_array<std::uint32_t>& offsets, Predicate holds) {
    const std::size_t segments = offsets.size() - 1;
    std::atomic<bool> all = true;
    for_ranges(std::size_t{offsets[segments]} + 1, [&](std::size_t begin, std::size_t end) {
        std::size_t segment = std::ranges::lower_bound(offsets, begin) - offsets.begin();
        for (; segment < segments && offsets[segment] < end; ++segment)
            if (!holds(segment, offsets[segment], offsets[segment + 1])) all = false;
    });
    return all;
}

} // namespace bench
