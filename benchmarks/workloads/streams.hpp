// Work that reads its input once, in order: expressions, sums and scans.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"
#include "workloads/maps.hpp"

#include <cstddef>
#include <cstdint>
#include <functional>
#include <type_traits>

namespace bench {

/// `y = x`
struct copy {
    const input<float>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<float>& y) const;
};

/// `y = x + 2 * z`
struct saxpy {
    const input<float>& x;
    const input<float>& z;

    std::size_t input_bytes() const { return x.bytes() + z.bytes(); }
    bool is_right(const host_array<float>& y) const;
};

struct sum {
    const input<float>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<float>& total) const;
};

/// Inclusive sums of numbers, or compositions of maps.
template <class T>
struct scan {
    using operation = std::conditional_t<std::is_arithmetic_v<T>, std::plus<T>, compose>;

    const input<T>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<T>& y) const;
};

/// The index of the first least item.
struct min_element {
    const input<float>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<std::uint32_t>& index) const;
};

/// Inclusive sums that restart with each run.
template <class Key, class T>
struct scan_by_key {
    const input<Key>& keys;
    const input<T>& values;

    std::size_t input_bytes() const { return keys.bytes() + values.bytes(); }
    bool is_right(const host_array<T>& y) const;
};

/// The key and sum of each run, and the count of runs.
template <class Key, class T>
struct reduce_by_key {
    const input<Key>& keys; ///< they number their runs from 0
    const input<T>& values;

    std::size_t input_bytes() const { return keys.bytes() + values.bytes(); }
    std::size_t runs() const { return static_cast<std::size_t>(keys.host()[keys.size() - 1]) + 1; }
    bool is_right(const host_array<Key>& run_keys, const host_array<T>& totals,
                  const host_array<std::uint32_t>& count) const;
};

/// Keeps the positive values, squares them, and sums those of each key that has any. Equal keys are adjacent.
struct pipeline {
    const input<std::uint32_t>& keys;
    const input<float>& values;

    std::size_t input_bytes() const { return keys.bytes() + values.bytes(); }
    bool is_right(const host_array<std::uint32_t>& run_keys, const host_array<float>& totals,
                  const host_array<std::uint32_t>& count) const;
};

} // namespace bench
