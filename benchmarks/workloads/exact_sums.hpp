// Sums that round only once, and so are the reals nearest to the true ones.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"

#include <cstddef>
#include <cstdint>

namespace bench {

template <class T>
struct exact_sum {
    const input<T>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<T>& total) const;

    /// For a peer whose sum repeats on every GPU, but need not be the nearest.
    bool is_nearly_right(const host_array<T>& total) const;
};

/// As reduce_by_key, with a count that goes to the host.
struct exact_reduce_by_key {
    const input<std::uint32_t>& keys; ///< they number their runs from 0
    const input<float>& values;

    std::size_t input_bytes() const { return keys.bytes() + values.bytes(); }
    std::size_t runs() const { return std::size_t{keys.host()[keys.size() - 1]} + 1; }
    bool is_right(const host_array<std::uint32_t>& run_keys, const host_array<float>& totals,
                  const host_array<std::uint32_t>& count) const;
};

} // namespace bench
