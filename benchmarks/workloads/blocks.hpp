// The building blocks of larger algorithms: selecting, merging, searching, counting and grouping.
// An output whose size is given by a count may have room to spare.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace bench {

/// The odd items, in their order, and the count of them.
struct copy_if {
    const input<std::uint32_t>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<std::uint32_t>& kept, const host_array<std::uint32_t>& count) const;
};

/// The odd items and then the even ones, each in their order, and the count of the odd.
struct stable_partition {
    const input<std::uint32_t>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<std::uint32_t>& parted, const host_array<std::uint32_t>& count) const;
};

/// The key of each run, and the count of runs.
struct unique {
    const input<std::uint32_t>& keys; ///< they number their runs from 0

    std::size_t input_bytes() const { return keys.bytes(); }
    std::size_t runs() const { return std::size_t{keys.host()[keys.size() - 1]} + 1; }
    bool is_right(const host_array<std::uint32_t>& run_keys, const host_array<std::uint32_t>& count) const;
};

struct merge {
    const input<std::uint32_t>& a;
    const input<std::uint32_t>& b;

    std::size_t input_bytes() const { return a.bytes() + b.bytes(); }
    bool is_right(const host_array<std::uint32_t>& merged) const;
};

/// The needles are in no order.
struct lower_bound {
    const input<std::uint32_t>& sorted;
    const input<std::uint32_t>& needles;

    std::size_t input_bytes() const { return sorted.bytes() + needles.bytes(); }
    bool is_right(const host_array<std::uint32_t>& positions) const;
};

/// How often each byte occurs.
struct histogram {
    static constexpr std::size_t bins = 256;

    const input<std::uint8_t>& samples;

    std::size_t input_bytes() const { return samples.bytes(); }
    bool is_right(const host_array<std::uint32_t>& counts) const;
};

/// The sum of each segment.
struct segmented_reduce {
    const input<float>& values;
    const input<std::uint32_t>& offsets;
    std::size_t length = 0; ///< of every segment, for libraries that then need no offsets; 0 if they differ

    std::size_t input_bytes() const { return values.bytes() + (length > 0 ? 0 : offsets.bytes()); }
    std::size_t segments() const { return offsets.size() - 1; }
    bool is_right(const host_array<float>& totals) const;
};

/// The distinct keys in ascending order, the sum of each one's values, and the count of them.
struct reduce_by_group {
    const input<std::uint32_t>& keys;
    const input<float>& values;
    std::size_t key_limit; ///< all keys are below it, which no library is told

    std::size_t input_bytes() const { return keys.bytes() + values.bytes(); }
    std::size_t most_groups() const { return std::min(key_limit, keys.size()); }
    bool is_right(const host_array<std::uint32_t>& group_keys, const host_array<float>& totals,
                  const host_array<std::uint32_t>& count) const;
};

} // namespace bench
