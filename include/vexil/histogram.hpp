// Counts the items that fall in each bin. There is a bin for each item of `counts`, whose old contents are
// replaced. A count that is too large for its type wraps around.
#pragma once

#include <vexil/detail/group_primitives.hpp>
#include <vexil/vector.hpp>

#include <concepts>
#include <cstdint>

namespace vex {

namespace detail {

template <device_number T>
bin_bound bound_of(T value) {
    if constexpr (std::floating_point<T>)
        return static_cast<double>(value);
    else if constexpr (std::signed_integral<T>)
        return static_cast<std::int64_t>(value);
    else
        return static_cast<std::uint64_t>(value);
}

} // namespace detail

/// Each item is the number of its bin. Items that are the number of none are ignored.
template <expression E, detail::integer_output Counts>
    requires std::integral<detail::value_t<const E&>>
void histogram(const E& bins, Counts&& counts) {
    detail::histogram(detail::lower(detail::as_node(bins)), detail::lower(detail::as_node(counts)));
}

/// The bins divide [low, high) equally; other samples, and NaNs, are ignored. If the samples and both bounds
/// are integers, the edges are exact.
template <expression E, detail::device_number Low, detail::device_number High, detail::integer_output Counts>
    requires detail::device_number<detail::value_t<const E&>>
void histogram(const E& samples, Low low, High high, Counts&& counts) {
    detail::histogram(detail::lower(detail::as_node(samples)), detail::bound_of(low), detail::bound_of(high),
                      detail::lower(detail::as_node(counts)));
}

} // namespace vex
