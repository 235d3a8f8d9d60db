// Sparse matrices on the host. Their values are small integers, so that any order of addition gives one sum.
#pragma once

#include "support/devices.hpp"

#include <vexil/filter.hpp>
#include <vexil/sparse/matrix.hpp>

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>
#include <vector>

namespace test {

struct host_matrix {
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::vector<int> ptr{0};
    std::vector<int> col{};
    std::vector<double> val{};

    void add(std::size_t column) {
        col.push_back(static_cast<int>(column));
        val.push_back(static_cast<double>(val.size() % 11) - 4);
    }

    void end_row() {
        ptr.push_back(static_cast<int>(col.size()));
        ++rows;
    }

    template <class Matrix = vex::sparse::distributed<vex::sparse::matrix<double>>>
    Matrix on(const std::vector<vex::command_queue>& queues) const {
        return Matrix(queues, rows, cols, ptr, col, val);
    }

    template <class T>
    std::vector<T> operator*(const std::vector<T>& x) const {
        std::vector<T> y(rows);
        for (std::size_t i = 0; i < rows; ++i)
            for (int k = ptr[i]; k < ptr[i + 1]; ++k)
                y[i] += val[k] * x[col[k]];
        return y;
    }

    std::vector<double> diagonal() const {
        std::vector<double> items(std::min(rows, cols));
        for (std::size_t i = 0; i < items.size(); ++i)
            for (int k = ptr[i]; k < ptr[i + 1]; ++k)
                if (col[k] == static_cast<int>(i)) items[i] += val[k];
        return items;
    }
};

struct host_triplets {
    std::size_t rows = 0;
    std::size_t cols = 0;
    std::vector<int> row{};
    std::vector<int> col{};
    std::vector<double> val{};

    host_triplets transposed() const { return {cols, rows, col, row, val}; }

    host_triplets shuffled() const {
        host_triplets mixed = *this;
        std::mt19937 random(rows);
        for (std::size_t k = 1; k < val.size(); ++k) {
            const std::size_t other = random() % (k + 1);
            std::swap(mixed.row[k], mixed.row[other]);
            std::swap(mixed.col[k], mixed.col[other]);
            std::swap(mixed.val[k], mixed.val[other]);
        }
        return mixed;
    }

    /// Each row keeps its order, and its repeats.
    host_matrix by_rows() const {
        host_matrix matrix{rows, cols, std::vector<int>(rows + 1), col, val};
        for (const int i : row)
            ++matrix.ptr[i];
        std::partial_sum(matrix.ptr.begin(), matrix.ptr.end(), matrix.ptr.begin());
        for (std::size_t k = val.size(); k-- > 0;) {
            const int place = --matrix.ptr[row[k]];
            matrix.col[place] = col[k];
            matrix.val[place] = val[k];
        }
        return matrix;
    }
};

inline host_triplets triplets_of(const host_matrix& matrix) {
    host_triplets triplets{matrix.rows, matrix.cols, {}, matrix.col, matrix.val};
    for (std::size_t i = 0; i < matrix.rows; ++i)
        triplets.row.resize(matrix.ptr[i + 1], static_cast<int>(i));
    return triplets;
}

/// Queues in one context, which share their kernels.
inline queue_list sibling_queues(std::size_t count) {
    queue_list queues = make_queues();
    while (queues.size() < count)
        queues.push_back(vex::backend::duplicate_queue(queues.front()));
    return queues;
}

/// Row i has `length_of(i)` entries, in columns that are unsorted and may repeat.
template <class Length>
host_matrix scattered_matrix(std::size_t rows, std::size_t cols, Length length_of) {
    std::mt19937 random(rows);
    host_matrix matrix{.cols = cols};
    for (std::size_t i = 0; i < rows; ++i) {
        for (std::size_t k = length_of(i); k > 0; --k)
            matrix.add(random() % cols);
        matrix.end_row();
    }
    return matrix;
}

inline host_matrix even_matrix(std::size_t rows, std::size_t cols) {
    return scattered_matrix(rows, cols, [](std::size_t i) { return i * 7 % 12; });
}

/// Empty rows, short ones, some that take a few pieces, and one that takes three levels.
inline host_matrix skewed_matrix(std::size_t rows, std::size_t cols) {
    return scattered_matrix(rows, cols, [&](std::size_t i) -> std::size_t {
        return i == rows / 2 ? 4200 : i % 29 == 3 ? 60 + i % 80 : i % 4;
    });
}

/// Wide and full enough that its items are copied by popularity.
inline host_matrix graph_matrix(const queue_list& queues) {
    const std::size_t cols = vex::is_cpu(queues.front()) ? 70'000 : 200'000;
    host_matrix graph =
        scattered_matrix(cols * 4 / 7, cols, [](std::size_t i) { return i % 1000 == 0 ? 500 : 16; });
    for (std::size_t k = 0; k < graph.col.size(); ++k)
        if (k % 4 != 0) graph.col[k] -= graph.col[k] % 97;
    return graph;
}

/// Diagonals with gaps. They come unsorted, one of them twice.
inline host_matrix banded_matrix(std::size_t size) {
    host_matrix matrix{.cols = size};
    for (std::size_t i = 0; i < size; ++i) {
        for (const int offset : {0, 40, -1, 1, -40, 1})
            if (i + offset < size && (i % 13 != 0 || offset == 0)) matrix.add(i + offset);
        matrix.end_row();
    }
    return matrix;
}

inline std::vector<double> small_numbers(std::size_t size) {
    std::vector<double> items(size);
    for (std::size_t i = 0; i < size; ++i)
        items[i] = static_cast<double>(i * i % 17) - 5;
    return items;
}

} // namespace test
