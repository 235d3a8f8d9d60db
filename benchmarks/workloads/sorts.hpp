// Work that puts keys in order. A sort may overwrite a working copy of its input.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"

#include <cstddef>
#include <cstdint>

namespace bench {

template <class T>
struct sort_keys {
    const input<T>& keys;

    std::size_t input_bytes() const { return keys.bytes(); }
    bool is_right(const host_array<T>& sorted) const;
};

/// A stable sort by key.
template <class Key, class Value>
struct sort_pairs {
    const input<Key>& keys;
    const input<Value>& values; ///< they ascend, so that the result shows whether the sort was stable

    std::size_t input_bytes() const { return keys.bytes() + values.bytes(); }
    bool is_right(const host_array<Key>& sorted_keys, const host_array<Value>& sorted_values) const;
};

using sort_uint32_pairs = sort_pairs<std::uint32_t, std::uint32_t>;

/// An order that no library can recognise as one of its own.
struct user_order {
    static constexpr std::uint32_t flipped = 0x55555555;

    bool operator()(std::uint32_t a, std::uint32_t b) const { return (a ^ flipped) < (b ^ flipped); }
};

/// A sort by `user_order`.
struct sort_by_comparator {
    const input<std::uint32_t>& keys;

    std::size_t input_bytes() const { return keys.bytes(); }
    bool is_right(const host_array<std::uint32_t>& sorted) const;
};

/// The `k` least keys, ascending. The input stays as it is.
struct top_k {
    const input<std::uint32_t>& keys;
    std::size_t k;

    std::size_t input_bytes() const { return keys.bytes(); }
    bool is_right(const host_array<std::uint32_t>& least) const;
};

struct segmented_sort {
    const input<std::uint32_t>& keys;
    const input<std::uint32_t>& offsets;

    std::size_t input_bytes() const { return keys.bytes() + offsets.bytes(); }
    bool is_right(const host_array<std::uint32_t>& sorted) const;
};

} // namespace bench
