// The words in which shapes and slices are written: `extents[rows][columns]`, `indices[range(0, 2, n)][_]`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>

namespace vex {

/// Indices along one axis. `stop` is not among them, and the stride must lead from `start` towards it.
struct range {
    /// The whole axis.
    constexpr range() = default;
    constexpr range(std::ptrdiff_t index) : range(index, index + 1) {}
    constexpr range(std::ptrdiff_t begin, std::ptrdiff_t end) : range(begin, 1, end) {}
    constexpr range(std::ptrdiff_t begin, std::ptrdiff_t step, std::ptrdiff_t end)
        : start(begin), stride(step), stop(end), is_whole(false) {}

    std::ptrdiff_t start = 0;
    std::ptrdiff_t stride = 0;
    std::ptrdiff_t stop = 0;
    bool is_whole = true;
};

inline constexpr range _{};

namespace detail {

template <class T, std::size_t N>
constexpr std::array<T, N + 1> appended(const std::array<T, N>& items, const T& last) {
    std::array<T, N + 1> longer{};
    std::copy(items.begin(), items.end(), longer.begin());
    longer.back() = last;
    return longer;
}

} // namespace detail

template <std::size_t N>
struct extent_gen {
    constexpr extent_gen<N + 1> operator[](std::size_t length) const {
        return {detail::appended(dim, length)};
    }

    /// The number of items in a block of this shape.
    constexpr std::size_t size() const {
        std::size_t items = 1;
        for (const std::size_t length : dim)
            items *= length;
        return items;
    }

    std::array<std::size_t, N> dim{};
};

template <std::size_t N>
struct index_gen {
    constexpr index_gen<N + 1> operator[](const range& next) const {
        return {detail::appended(ranges, next)};
    }

    std::array<range, N> ranges{};
};

inline constexpr extent_gen<0> extents{};
inline constexpr index_gen<0> indices{};

/// The items take the type of the first.
template <class First, class... Others>
constexpr std::array<First, 1 + sizeof...(Others)> make_array(First first, Others... others) {
    return {first, static_cast<First>(others)...};
}

} // namespace vex
