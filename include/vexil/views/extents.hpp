// The words in which shapes and slices are written: `extents[rows][columns]`, `indices[range(0, 2, n)][_]`.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <initializer_list>
#include <vector>

namespace vex {

/// Indices along one axis. `stop` is not among them, and the stride must lead from `start` towards it.
struct range {
    /// The whole axis.
    constexpr range() = default;
    constexpr range(std::ptrdiff_t index) : range(index, index + 1) {}
    constexpr range(std::ptrdiff_t begin, std::ptrdiff_t end) : range(begin, 1, end) {}
    /// The step stands between the bounds, and may be negative.
    constexpr range(std::ptrdiff_t begin, std::ptrdiff_t step, std::ptrdiff_t end)
        : start(begin), stride(step), stop(end), is_whole(false) {}

    std::ptrdiff_t start = 0;  ///< the first index
    std::ptrdiff_t stride = 0; ///< the step from each to the next
    std::ptrdiff_t stop = 0;   ///< the bound that they do not reach
    bool is_whole = true;      ///< it stands for the whole axis
    bool is_index = false;     ///< it was given as a number, and so drops its axis from an array
    bool is_new_axis = false;  ///< it stands for `new_axis`
};

/// The whole axis.
inline constexpr range _{};

/// Among the ranges of an array's view, it adds an axis of one item.
struct new_axis_t {};
/// `a(_, new_axis)` makes a column of a row.
inline constexpr new_axis_t new_axis{};

namespace detail {

template <class T>
concept axis_choice = std::integral<T> || std::same_as<T, range> || std::same_as<T, new_axis_t>;

template <axis_choice Choice>
constexpr range chosen_range([[maybe_unused]] const Choice& choice) {
    range chosen;
    if constexpr (std::integral<Choice>) chosen = static_cast<std::ptrdiff_t>(choice);
    if constexpr (std::same_as<Choice, range>) return choice;
    chosen.is_index = std::integral<Choice>;
    chosen.is_new_axis = !chosen.is_index;
    return chosen;
}

template <class T, std::size_t N>
constexpr std::array<T, N + 1> appended(const std::array<T, N>& items, const T& last) {
    std::array<T, N + 1> longer{};
    std::copy(items.begin(), items.end(), longer.begin());
    longer.back() = last;
    return longer;
}

} // namespace detail

/// A shape with `N` axes: the type of `extents[...]`.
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

    std::array<std::size_t, N> dim{}; ///< the extent of each axis
};

/// A choice on each of `N` axes: the type of `indices[...]`.
template <std::size_t N>
struct index_gen {
    constexpr index_gen<N + 1> operator[](const range& next) const {
        return {detail::appended(ranges, next)};
    }

    template <detail::axis_choice Choice>
    constexpr index_gen<N + 1> operator[](const Choice& next) const {
        return {detail::appended(ranges, detail::chosen_range(next))};
    }

    std::array<range, N> ranges{}; ///< the choices
};

/// Begins a shape, as in `extents[rows][columns]`.
inline constexpr extent_gen<0> extents{};
/// Begins a slice, as in `indices[range(0, 2)][_]`.
inline constexpr index_gen<0> indices{};

namespace detail {

void require_one_per_axis(std::size_t values, std::size_t dimensions);

/// One integer of any type, so that a braced list may mix them.
struct any_integer {
    any_integer(std::integral auto number) : value(static_cast<std::size_t>(number)) {}
    std::size_t value;
};

/// A number for each of N axes, in whichever form the caller has them.
template <std::size_t N>
struct per_axis {
    per_axis(const extent_gen<N>& shape) : values(shape.dim) {}

    template <std::integral T>
    per_axis(const std::array<T, N>& numbers) : per_axis(numbers.data()) {}

    template <std::integral T>
    per_axis(const T* numbers) {
        for (std::size_t k = 0; k < N; ++k)
            values[k] = static_cast<std::size_t>(numbers[k]);
    }

    template <std::integral T>
    per_axis(const std::vector<T>& numbers)
        : per_axis((require_one_per_axis(numbers.size(), N), numbers.data())) {}

    template <std::integral T>
    per_axis(const std::initializer_list<T>& numbers)
        : per_axis((require_one_per_axis(numbers.size(), N), numbers.begin())) {}

    per_axis(std::initializer_list<any_integer> numbers) {
        require_one_per_axis(numbers.size(), N);
        for (std::size_t k = 0; k < N; ++k)
            values[k] = numbers.begin()[k].value;
    }

    std::array<std::size_t, N> values{};
};

} // namespace detail

/// A std::array of its arguments. The items take the type of the first.
template <class First, class... Others>
constexpr std::array<First, 1 + sizeof...(Others)> make_array(First first, Others... others) {
    return {first, static_cast<First>(others)...};
}

} // namespace vex
