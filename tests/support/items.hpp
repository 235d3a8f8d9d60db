// Item types whose operators expose mistakes that sums hide, and repeatable inputs.
#pragma once

#include <vexil/function.hpp>
#include <vexil/types/struct.hpp>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <random>
#include <vector>

namespace test {

/// The map `x -> scale * x + offset`, modulo 2^32.
struct affine {
    std::uint32_t scale;
    std::uint32_t offset;

    bool operator==(const affine&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const affine& map) {
        return out << map.scale << "x + " << map.offset;
    }
};
VEX_STRUCT(affine, scale, offset);

/// Applies `a`, then `b`. It does not commute, and with odd scales every item affects the result.
struct compose {
    VEX_DUAL_FUNCTOR(affine, (affine, a)(affine, b),
                     affine both = {a.scale * b.scale, a.offset* b.scale + b.offset};
                     return both;)
};

/// An `init` that is not neutral, and shows if it enters twice or on the wrong side.
inline constexpr affine first_map{3, 7};

/// Has padding after `first` and after `last`.
struct padded {
    std::uint8_t first;
    std::uint64_t sum;
    std::uint16_t last;

    bool operator==(const padded&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const padded& item) {
        return out << '{' << +item.first << ", " << item.sum << ", " << item.last << '}';
    }
};
VEX_STRUCT(padded, first, sum, last);

struct merge_padded {
    VEX_DUAL_FUNCTOR(padded, (padded, a)(padded, b), padded both = {a.first, a.sum + b.sum, b.last};
                     return both;)
};

struct bulky {
    std::uint32_t first;
    std::array<std::uint32_t, 63> sums;

    bool operator==(const bulky&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const bulky& item) {
        return out << '{' << item.first << ", " << item.sums.front() << " ... " << item.sums.back() << '}';
    }
};
VEX_STRUCT(bulky, first, sums);
static_assert(sizeof(bulky) == 256);

struct merge_bulky {
    VEX_DUAL_FUNCTOR(bulky, (bulky, a)(bulky, b), for (int i = 0; i < 63; ++i) a.sums[i] += b.sums[i];
                     return a;)
};

/// The positions [begin, end) that an item stands for.
struct interval {
    std::uint32_t begin;
    std::uint32_t end;

    bool operator==(const interval&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const interval& item) {
        return out << '[' << item.begin << ", " << item.end << ')';
    }
};
VEX_STRUCT(interval, begin, end);

/// Prints when its operands are not real neighbours in order, which shows even if the result is discarded.
struct join_neighbours {
    VEX_FUNCTION_S(interval, device, (interval, a)(interval, b), R"(
        if (a.begin >= a.end || a.end != b.begin || b.begin >= b.end)
            printf("joined [%u, %u) to [%u, %u)\n", a.begin, a.end, b.begin, b.end);
        a.end = b.end;
        return a;)");

    interval operator()(interval a, interval b) const { return {a.begin, b.end}; }
};

VEX_FUNCTION(int, same_key, (int, a)(int, b), return a == b;);

/// Item i is `item(i)`.
template <class Item>
auto tabulate(std::size_t size, Item item) {
    std::vector<decltype(item(size))> items;
    items.reserve(size);
    for (std::size_t i = 0; i < size; ++i)
        items.push_back(item(i));
    return items;
}

/// Every bit is random. The standard fixes this engine's output, but not its distributions'.
template <class T>
std::vector<T> random_items(std::size_t size, unsigned seed = 1) {
    std::mt19937 engine(seed);
    return tabulate(size, [&](std::size_t) {
        std::array<std::uint8_t, sizeof(T)> bytes{};
        for (std::uint8_t& byte : bytes)
            byte = static_cast<std::uint8_t>(engine());
        return std::bit_cast<T>(bytes);
    });
}

/// Whole numbers in [low, high].
template <class T = int>
std::vector<T> random_between(int low, int high, std::size_t size, unsigned seed = 1) {
    std::mt19937 engine(seed);
    const int count = high - low + 1;
    return tabulate(size, [&](std::size_t) {
        const int number = low + static_cast<int>(engine() % static_cast<unsigned>(count));
        return static_cast<T>(number);
    });
}

inline std::vector<affine> random_maps(std::size_t size, unsigned seed = 1) {
    std::mt19937 engine(seed);
    const auto word = [&] { return static_cast<std::uint32_t>(engine()); };
    return tabulate(size, [&](std::size_t) { return affine{word() | 1U, word()}; });
}

inline std::vector<interval> unit_intervals(std::size_t size) {
    return tabulate(size, [](std::size_t i) {
        return interval{static_cast<std::uint32_t>(i), static_cast<std::uint32_t>(i + 1)};
    });
}

/// Keys in runs of random lengths. There are only three keys, so equal ones are often not adjacent.
inline std::vector<int> random_runs(std::size_t size, std::size_t mean_length, unsigned seed = 1) {
    std::mt19937 engine(seed);
    int key = 0;
    return tabulate(size, [&](std::size_t) {
        if (engine() % mean_length == 0) key = (key + 1) % 3;
        return key;
    });
}

/// Runs of one item, runs within a thread's items, runs that span tiles, and (all but surely) a single run.
inline constexpr std::array<std::size_t, 4> mean_run_lengths{1, 4, 3000, 4'000'000'000};

} // namespace test
