// The engine of matrix products, on one device.
#pragma once

#include "launch/bound_recipe.hpp"

#include <cstddef>

namespace vex::detail {

struct product_size {
    std::size_t results() const { return batches * rows * columns; }

    std::size_t batches = 1;
    std::size_t rows = 1;
    std::size_t inner = 1;
    std::size_t columns = 1;
};

/// A batch of matrices among the items of an expression, which must read its vectors at its own index. The
/// *outer* axis is that of the left factor's rows, and of the right one's columns.
struct factor {
    term items;
    std::size_t start = 0;
    std::ptrdiff_t batch_step = 0;
    std::ptrdiff_t outer_step = 0;
    std::ptrdiff_t inner_step = 0;
};

/// Fills `result`, which the factors must not read, with the products in row-major order. They are computed
/// in `type`. It only queues work.
void multiply(const work_range& where, product_size size, factor left, factor right, const type_ref& type,
              const buffer& result);

/// `layers` holds several arrays of the result's size, whose sum it gets.
void add_layers(const work_range& where, const type_ref& type, const buffer& layers, const buffer& result);

} // namespace vex::detail
