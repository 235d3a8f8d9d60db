// Views of a vector or an expression as a block with several axes. They copy nothing. One device only.
#pragma once

#include <vexil/detail/view_nodes.hpp>
#include <vexil/operators.hpp>
#include <vexil/views/extents.hpp>

#include <array>
#include <concepts>
#include <cstddef>

namespace vex {

/// The items `start + i0 * strides[0] + i1 * strides[1]...`, with the last axis running fastest.
template <std::size_t N>
struct gslice : detail::slice_data<N> {
    /// Lengths and strides are braced lists, arrays or pointers. Strides may be negative.
    gslice(std::size_t first, const detail::per_axis<N>& lengths, const detail::per_axis<N>& strides) {
        this->start = first;
        for (std::size_t k = 0; k < N; ++k)
            this->axes[k] = {lengths.values[k], static_cast<std::ptrdiff_t>(strides.values[k])};
    }

    explicit gslice(const detail::slice_data<N>& items) : detail::slice_data<N>(items) {}

    std::size_t size() const { return this->ref().size(); }

    /// An expression of `size()` items, which can be assigned to if `source` can.
    template <expression_or_scalar E>
    decltype(auto) operator()(E&& source) const {
        return detail::make_view("slice", *this, detail::as_node(source));
    }
};

namespace detail {

template <std::size_t N>
void narrow(slice_data<N>& block, std::size_t number, const range& chosen) {
    if (!chosen.is_whole)
        block.start += narrow_axis(block.axes[number], number, chosen.start, chosen.stride, chosen.stop);
}

/// A row-major block whose first `Chosen` axes have been given their ranges.
template <std::size_t N, std::size_t Chosen>
struct partial_slice : gslice<N> {
    using gslice<N>::gslice;

    partial_slice<N, Chosen + 1> operator[](const range& next) const
        requires(Chosen < N)
    {
        slice_data<N> block = *this;
        detail::narrow(block, Chosen, next);
        return partial_slice<N, Chosen + 1>(block);
    }
};

} // namespace detail

/// Makes the slices of a row-major block: `s[range(0, 2, n)][3](x)`. Axes that are left out are whole.
template <std::size_t N>
struct slicer {
    /// The shape is `extents[a][b]`, an array or a pointer.
    template <std::convertible_to<detail::per_axis<N>> Shape>
    slicer(const Shape& shape) : dim(detail::per_axis<N>(shape).values) {
        const detail::slice_data<N> block = detail::row_major(dim);
        for (std::size_t k = 0; k < N; ++k)
            stride[k] = static_cast<std::size_t>(block.axes[k].stride);
    }

    detail::partial_slice<N, 1> operator[](const range& first) const {
        return detail::partial_slice<N, 0>(detail::row_major(dim))[first];
    }

    template <std::size_t Chosen>
        requires(Chosen <= N)
    gslice<N> operator()(const index_gen<Chosen>& chosen) const {
        detail::slice_data<N> block = detail::row_major(dim);
        for (std::size_t k = 0; k < Chosen; ++k)
            detail::narrow(block, k, chosen.ranges[k]);
        return gslice<N>(block);
    }

    std::array<std::size_t, N> dim;
    std::array<std::size_t, N> stride{};
};

/// A block of the given shape, in which axis k of the row-major `source` is axis `source_axes[k]`. The source
/// repeats along the other axes. `reshape(a, extents[n][m], extents[1][0])` transposes an m by n matrix.
template <expression_or_scalar E, std::integral Length, std::size_t N, std::integral Number, std::size_t K>
    requires(K <= N)
decltype(auto) reshape(const E& source, const std::array<Length, N>& shape,
                       const std::array<Number, K>& source_axes) {
    detail::slice_data<N> block = detail::row_major(detail::per_axis<N>(shape).values);
    detail::set_reshaping_strides(block.axes, detail::per_axis<K>(source_axes).values);
    return detail::make_view("reshape", block, detail::as_node(source));
}

template <expression_or_scalar E, std::size_t N, std::size_t K>
    requires(K <= N)
decltype(auto) reshape(const E& source, const extent_gen<N>& shape, const extent_gen<K>& source_axes) {
    return vex::reshape(source, shape.dim, source_axes.dim);
}

} // namespace vex
