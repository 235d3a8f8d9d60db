// The shapes of sparse matrices, under fixed seeds.
#pragma once

#include "harness/host_array.hpp"
#include "harness/input.hpp"

#include <cstddef>

namespace bench {

/// A square matrix in compressed rows, without values. The columns of each row ascend.
struct matrix_shape {
    input<int> offsets;
    input<int> columns;

    std::size_t rows() const { return offsets.size() - 1; }
    std::size_t entries() const { return columns.size(); }

    /// Calls `visit(row, column)`, in order.
    void for_each_entry(auto visit) const {
        const int* starts = offsets.host().data();
        const int* places = columns.host().data();
        for (std::size_t row = 0; row < rows(); ++row)
            for (int k = starts[row]; k < starts[row + 1]; ++k)
                visit(row, places[k]);
    }
};

/// The 7-point stencil on a cube of about that many points.
matrix_shape poisson_shape(std::size_t points);

/// A square of about that many points, each with an entry for the one before it along each axis.
matrix_shape grid_shape(std::size_t points);

/// An R-MAT graph with Graph500's parameters: 16 edges are drawn per vertex, and the vertices are shuffled.
/// Repeated edges count once. The number of vertices is rounded down to a power of two.
matrix_shape rmat_shape(std::size_t most_vertices);

} // namespace bench
