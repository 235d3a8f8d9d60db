// Contenders for sorts that work in place in host memory. `sort(begin, end)` takes pointers.
#pragma once

#include "harness/contender.hpp"
#include "harness/host_array.hpp"

#include <cstddef>
#include <cstdint>

namespace bench {

/// A pair as one number, which orders pairs by key and then by value.
constexpr std::uint64_t pack(std::uint32_t key, std::uint32_t value) {
    return std::uint64_t{key} << 32U | value;
}

constexpr std::uint32_t key_of(std::uint64_t pair) {
    return static_cast<std::uint32_t>(pair >> 32U);
}

/// Sorts the items `item_at(i)`.
template <class Work, class Function, class Sort>
contender sort_tabulated(const Work& work, std::size_t size, Function item_at, Sort sort) {
    using array = host_array<decltype(item_at(0))>;
    const array items(size);
    return make_contender(
        work, [=] { sort(items.begin(), items.end()); },
        in_place<array>{items, [=] { items.tabulate(item_at); }});
}

template <class Work, class Sort>
contender sort_on_host(const Work& work, Sort sort) {
    const auto key_at = [keys = work.keys.host()](std::size_t i) { return keys[i]; };
    return sort_tabulated(work, work.keys.size(), key_at, sort);
}

/// Checks pairs that come as one array.
struct packed_pairs {
    sort_uint32_pairs work;

    bool is_right(const host_array<std::uint64_t>& pairs) const {
        const host_array<std::uint32_t> keys(pairs.size());
        const host_array<std::uint32_t> values(pairs.size());
        keys.tabulate([&](std::size_t i) { return key_of(pairs[i]); });
        values.tabulate([&](std::size_t i) { return static_cast<std::uint32_t>(pairs[i]); });
        return work.is_right(keys, values);
    }
};

/// Packing and unpacking are not timed. As the values ascend, any sort of the packed numbers is a stable one.
template <class Sort>
contender sort_packed(const sort_uint32_pairs& work, Sort sort) {
    const auto pair_at = [keys = work.keys.host(), values = work.values.host()](std::size_t i) {
        return pack(keys[i], values[i]);
    };
    return sort_tabulated(packed_pairs{work}, work.keys.size(), pair_at, sort);
}

} // namespace bench
