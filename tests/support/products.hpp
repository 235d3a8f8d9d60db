// Arrays on the host, and their products by the definition.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"
#include "support/items.hpp"

#include <vexil/arrays/matmul.hpp>
#include <vexil/multi_array.hpp>

#include <array>
#include <cstddef>
#include <vector>

namespace test {

/// Its items are small whole numbers, so every order of adding their products gives the same sum.
template <class T, std::size_t N>
vex::multi_array<T, N> small_array(const queue_list& queues, const std::array<std::size_t, N>& shape,
                                   unsigned seed = 1) {
    return {queues, shape, random_between<T>(-3, 3, vex::extent_gen<N>{shape}.size(), seed)};
}

template <class T, std::size_t N>
std::vector<T> items_of(const vex::multi_array<T, N>& array) {
    return download(array.vec());
}

struct product_extents {
    std::size_t batches, rows, inner, columns;
};

/// `left(batch, row, step)` and `right(batch, step, column)` give the factors' items.
template <class T, class Left, class Right>
std::vector<T> serial_product(product_extents size, Left left, Right right) {
    std::vector<T> sums(size.batches * size.rows * size.columns);
    for (std::size_t i = 0; i < sums.size(); ++i)
        for (std::size_t step = 0, batch = i / size.columns / size.rows; step < size.inner; ++step)
            sums[i] +=
                T(left(batch, i / size.columns % size.rows, step)) * T(right(batch, step, i % size.columns));
    return sums;
}

/// Checks `matmul(a, b)`, and the same with both factors stored transposed.
template <class T, class Result = T>
verdict multiplies_rightly(const queue_list& queues, product_extents size, bool is_transposed = false) {
    const std::size_t m = size.rows;
    const std::size_t k = size.inner;
    const std::size_t n = size.columns;
    const auto a = small_array<T, 3>(queues, {size.batches, is_transposed ? k : m, is_transposed ? m : k}, 1);
    const auto b = small_array<T, 3>(queues, {size.batches, is_transposed ? n : k, is_transposed ? k : n}, 2);
    vex::multi_array<Result, 3> c(queues, vex::extents[size.batches][m][n], Result(77));
    if (is_transposed)
        c = vex::matmul(vex::transpose(a, {0, 2, 1}), vex::transpose(b, {0, 2, 1}));
    else
        c = vex::matmul(a, b);

    const auto left = [&, items = items_of(a)](std::size_t batch, std::size_t row, std::size_t step) {
        return items[batch * m * k + (is_transposed ? step * m + row : row * k + step)];
    };
    const auto right = [&, items = items_of(b)](std::size_t batch, std::size_t step, std::size_t column) {
        return items[batch * k * n + (is_transposed ? column * k + step : step * n + column)];
    };
    verdict result = holds(c.vec(), serial_product<Result>(size, left, right));
    if (!result) result.message() << ", for " << size.batches << " of " << m << " x " << k << " x " << n;
    return result;
}

} // namespace test
