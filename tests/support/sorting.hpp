// Keys, orders and serial references for the tests of the primitives that order keys.
#pragma once

#include "support/checks.hpp"
#include "support/items.hpp"

#include <vexil/sort.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>
#include <vector>

namespace test {

/// Holds many different keys equivalent, so that stability shows in the keys themselves.
struct by_remainder {
    VEX_DUAL_FUNCTOR(bool, (std::uint32_t, a)(std::uint32_t, b), return a % 1000 < b % 1000;)
};

/// No order at all.
struct by_coin {
    VEX_DUAL_FUNCTOR(bool, (std::uint32_t, a)(std::uint32_t, b),
                     return ((a * 31 + b) * 2654435761U >> 31) != 0;)
};

/// The built-in order.
struct nans_last {
    template <class T>
    bool operator()(T a, T b) const {
        return a < b || (b != b && a == a);
    }
};

struct nans_first {
    template <class T>
    bool operator()(T a, T b) const {
        return nans_last()(b, a);
    }
};

/// Random bits, in which every fourth item is one of the type's odd values.
template <class T>
std::vector<T> awkward_items(std::size_t size) {
    using limits = std::numeric_limits<T>;
    const std::array odd{T(0),
                         T(-T(0)),
                         limits::max(),
                         limits::lowest(),
                         limits::infinity(),
                         T(-limits::infinity()),
                         limits::quiet_NaN(),
                         T(-limits::quiet_NaN()),
                         limits::denorm_min(),
                         T(-limits::denorm_min()),
                         T(-1)};
    std::vector<T> items = random_items<T>(size);
    for (std::size_t i = 0; i < size; i += 4)
        items[i] = odd.at(i % odd.size());
    return items;
}

inline std::vector<std::uint32_t> indices_below(std::size_t size) {
    return tabulate(size, [](std::size_t i) { return static_cast<std::uint32_t>(i); });
}

template <class T, class Less = nans_last>
std::vector<std::uint32_t> stable_order(const std::vector<T>& keys, Less less = {}) {
    std::vector<std::uint32_t> order = indices_below(keys.size());
    std::stable_sort(order.begin(), order.end(),
                     [&](std::uint32_t a, std::uint32_t b) { return less(keys[a], keys[b]); });
    return order;
}

template <class T>
std::vector<T> permuted(const std::vector<T>& items, const std::vector<std::uint32_t>& order) {
    return tabulate(order.size(), [&](std::size_t i) { return items.at(order[i]); });
}

template <class T, class Less = nans_last>
std::vector<T> stably_sorted(const std::vector<T>& keys, Less less = {}) {
    return permuted(keys, stable_order(keys, less));
}

/// Tells -0 from +0, and one NaN from another.
template <class T>
verdict holds_bits(const vex::vector<T>& actual, const std::vector<T>& expected) {
    const auto bits = [](const std::vector<T>& items) {
        return tabulate(items.size(), [&](std::size_t i) {
            std::uint64_t word = 0;
            std::memcpy(&word, &items[i], sizeof(T));
            return word;
        });
    };
    return holds(bits(download(actual)), bits(expected));
}

/// Sorts the keys with their indices as values.
template <class T, class Less = vex::less<>, class HostLess = nans_last>
verdict sorts_stably(const std::vector<vex::command_queue>& queues, const std::vector<T>& host,
                     Less less = {}, HostLess host_less = {}) {
    vex::vector<T> keys(queues, host);
    vex::vector<std::uint32_t> indices(queues, indices_below(host.size()));
    vex::sort_by_key(keys, indices, less);
    const std::vector<std::uint32_t> order = stable_order(host, host_less);
    const verdict moved = holds(indices, order);
    return moved ? holds_bits(keys, permuted(host, order)) : moved;
}

/// Takes the first of the keys, with their indices, for each count.
template <class T, class Less = vex::less<>, class HostLess = nans_last>
verdict selects_stably(const std::vector<vex::command_queue>& queues, const std::vector<T>& host,
                       const std::vector<std::size_t>& counts, Less less = {}, HostLess host_less = {}) {
    const vex::vector<T> keys(queues, host);
    const std::vector<std::uint32_t> order = stable_order(host, host_less);
    for (const std::size_t count : counts) {
        std::vector<std::uint32_t> front = order;
        front.resize(std::min(count, host.size()));
        vex::vector<T> top;
        vex::vector<std::uint32_t> indices;
        vex::top_k(keys, count, top, indices, less);
        const verdict found = holds(indices, front);
        verdict both = found ? holds_bits(top, permuted(host, front)) : found;
        both.message() << ", in the first " << count << " of " << host.size();
        if (!both) return both;
    }
    return true;
}

/// Whatever the comparator says, every key and its value come out once.
template <class T, class Less>
verdict loses_nothing(const std::vector<vex::command_queue>& queues, const std::vector<T>& host, Less less) {
    vex::vector<T> keys(queues, host);
    vex::vector<std::uint32_t> indices(queues, indices_below(host.size()));
    vex::sort_by_key(keys, indices, less);
    const std::vector<std::uint32_t> order = download(indices);
    const verdict complete = holds(stably_sorted(order), indices_below(host.size()));
    return complete ? holds_bits(keys, permuted(host, order)) : complete;
}

/// Gives the first `count` keys the same leading bytes, and few enough others that some are equal.
inline std::vector<std::uint64_t> with_ties(std::vector<std::uint64_t> keys, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
        keys[i] = (keys.back() & ~std::uint64_t{0xffff}) | (keys[i] & 0x0f03U);
    return keys;
}

} // namespace test
