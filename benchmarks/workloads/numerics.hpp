// The work of numerical programs.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"
#include "workloads/matrices.hpp"
#include "workloads/streams.hpp"

#include <array>
#include <cstddef>

namespace bench {

/// `y = A * x`. Whatever a library can prepare for one matrix is not timed.
template <class T>
struct sparse_product {
    const matrix_shape& shape;
    const input<T>& values;
    const input<T>& x;

    std::size_t input_bytes() const {
        return shape.offsets.bytes() + shape.columns.bytes() + values.bytes() + x.bytes();
    }
    bool is_right(const host_array<T>& y) const;
};

/// `y = x + 2 * z`, with each input cut into three components. Libraries without multivectors do it in one
/// piece.
struct multivector_saxpy : saxpy {
    static constexpr std::size_t components = 3;
};

/// `y[i]` is the weighted sum of the five items around `x[i]`, with indices clamped to the ends.
struct stencil {
    static constexpr std::array<float, 5> weights{1, -4, 6, -3, 2};
    static constexpr std::size_t center = 2;

    const input<float>& x;

    std::size_t input_bytes() const { return x.bytes(); }
    bool is_right(const host_array<float>& y) const;
};

} // namespace bench
