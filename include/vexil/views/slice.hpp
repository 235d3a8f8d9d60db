// Flat views of a vector or an expression as a block with several axes. They copy nothing.
#pragma once

#include <vexil/arrays/view.hpp>
#include <vexil/views/extents.hpp>
#include <vexil/views/permutation.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace vex {

namespace detail {

template <class Source, bool IsLvalue = Source::is_lvalue>
const array_view<Source, IsLvalue> sliced(const Source& source, const view_ref& slice) {
    if constexpr (vector_node<Source>) require_within(*slice, source.storage);
    return {source, slice};
}

} // namespace detail

/// The items `start + i0 * strides[0] + i1 * strides[1]...`, with the last axis running fastest.
template <std::size_t N>
struct gslice {
    static_assert(N > 0, "a slice needs at least one axis");

    /// Lengths and strides are braced lists, arrays or pointers. Strides may be negative.
    gslice(std::size_t first, const detail::per_axis<N>& lengths, const detail::per_axis<N>& strides)
        : start(first) {
        for (std::size_t k = 0; k < N; ++k)
            axes[k] = {lengths.values[k], static_cast<std::ptrdiff_t>(strides.values[k])};
    }

    /// The number of items that it picks.
    std::size_t size() const { return detail::items_in(detail::shape_of(*detail::slicing(start, axes))); }

    /// An expression of `size()` items, which can be assigned to if `source` can.
    template <expression_or_scalar E>
    decltype(auto) operator()(E&& source) const {
        return detail::sliced(detail::as_node(source), detail::slicing(start, axes));
    }

    std::size_t start;                        ///< the index of the first
    std::array<detail::slice_axis, N> axes{}; ///< the length and the stride of each
};

namespace detail {

/// A row-major block whose first `Chosen` axes have been given their ranges.
template <std::size_t N, std::size_t Chosen>
struct partial_slice : gslice<N> {
    partial_slice<N, Chosen + 1> operator[](const range& next) const
        requires(Chosen < N)
    {
        partial_slice<N, Chosen + 1> block{*this};
        block.start += narrow_axis(block.axes[Chosen], Chosen, next);
        return block;
    }
};

} // namespace detail

/// Makes the slices of a row-major block: `s[range(0, 2, n)][3](x)`. Axes that are left out are whole.
template <std::size_t N>
struct slicer {
    /// The shape is `extents[a][b]`, an array or a pointer.
    template <std::convertible_to<detail::per_axis<N>> Shape>
    slicer(const Shape& shape) : dim(detail::per_axis<N>(shape).values) {
        for (std::size_t k = N; k-- > 0;)
            stride[k] = k + 1 == N ? 1 : stride[k + 1] * dim[k + 1];
    }

    detail::partial_slice<N, 1> operator[](const range& first) const {
        return detail::partial_slice<N, 0>{{0, dim, stride}}[first];
    }

    /// The slice that `indices[...]` describes.
    template <std::size_t Chosen>
        requires(Chosen <= N)
    gslice<N> operator()(const index_gen<Chosen>& chosen) const {
        gslice<N> block(0, dim, stride);
        for (std::size_t k = 0; k < Chosen; ++k)
            block.start += detail::narrow_axis(block.axes[k], k, chosen.ranges[k]);
        return block;
    }

    std::array<std::size_t, N> dim;      ///< the extent of each axis
    std::array<std::size_t, N> stride{}; ///< the distance between neighbours along it
};

/// A flat block of the given shape, in which axis k of the row-major `source` is axis `source_axes[k]`. The
/// source repeats along the other axes. `reshape(a, extents[n][m], extents[1][0])` transposes an m by n
/// matrix.
template <expression_or_scalar E>
decltype(auto) reshape(const E& source, const detail::extent_list& shape,
                       const detail::axis_list& source_axes) {
    return detail::sliced(detail::as_node(source), detail::spreading(shape.values, source_axes.values));
}

} // namespace vex
