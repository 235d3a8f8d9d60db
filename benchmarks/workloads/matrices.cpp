#include "workloads/matrices.hpp"

#include "workloads/distributions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace bench {

namespace {

host_array<int> offsets_of(std::size_t rows, const auto& length_of) {
    const host_array<int> offsets(rows + 1);
    offsets.tabulate([&](std::size_t i) { return i == 0 ? 0 : static_cast<int>(length_of(i - 1)); });
    std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
    return offsets;
}

/// `write_row(row, columns)` runs when the columns are first needed.
matrix_shape shape_from(const host_array<int>& offsets, const auto& write_row) {
    const std::size_t rows = offsets.size() - 1;
    const auto write_rows = [=](const host_array<int>& columns) {
        for_ranges(rows, [&](std::size_t begin, std::size_t end) {
            for (std::size_t row = begin; row < end; ++row)
                write_row(row, columns.data() + offsets[row]);
        });
    };
    return {tabulated<int>(rows + 1, [=](std::size_t i) { return offsets[i]; }),
            {static_cast<std::size_t>(offsets[rows]), write_rows}};
}

// The chances of the four quadrants are 0.57, 0.19, 0.19 and 0.05.
constexpr double lower_half = 0.19 + 0.05;
constexpr double right_in_upper = 0.19 / (1 - lower_half);
constexpr double right_in_lower = 0.05 / lower_half;
constexpr double edge_factor = 16;

/// The mean for a vertex with these bits, rounded at random.
std::size_t rmat_degree(unsigned vertex, int scale) {
    const int ones = std::popcount(vertex);
    const double mean =
        std::ldexp(edge_factor, scale) * std::pow(lower_half, ones) * std::pow(1 - lower_half, scale - ones);
    return static_cast<std::size_t>(mean + static_cast<double>(random_index(30, vertex, 1024)) / 1024);
}

unsigned rmat_target(unsigned vertex, int scale, std::uint64_t edge) {
    unsigned target = 0;
    std::uint64_t draws = 0;
    for (int bit = 0; bit < scale; ++bit, draws >>= 16U) {
        if (bit % 4 == 0) draws = random_bits(31, edge * 8 + bit / 4);
        const double right = (vertex >> bit & 1U) != 0 ? right_in_lower : right_in_upper;
        target |= static_cast<unsigned>(static_cast<std::uint16_t>(draws) < right * 0x1p16) << bit;
    }
    return target;
}

} // namespace

matrix_shape poisson_shape(std::size_t points) {
    const auto side = static_cast<int>(std::lround(std::cbrt(points)));
    const auto write_row = [side](std::size_t row, int* columns) {
        const auto point = static_cast<int>(row);
        int* next = columns;
        for (const int stride : {side * side, side, 1})
            if (point / stride % side > 0) *next++ = point - stride;
        *next++ = point;
        for (const int stride : {1, side, side * side})
            if (point / stride % side < side - 1) *next++ = point + stride;
        return next - columns;
    };
    const auto length_of = [&](std::size_t row) {
        int unused[7];
        return write_row(row, unused);
    };
    return shape_from(offsets_of(static_cast<std::size_t>(side) * side * side, length_of), write_row);
}

matrix_shape grid_shape(std::size_t points) {
    const auto side = static_cast<std::size_t>(std::lround(std::sqrt(points)));
    const auto length_of = [side](std::size_t row) {
        return (row >= side ? 1 : 0) + (row % side > 0 ? 1 : 0);
    };
    return shape_from(offsets_of(side * side, length_of), [side](std::size_t row, int* columns) {
        if (row >= side) *columns++ = static_cast<int>(row - side);
        if (row % side > 0) *columns = static_cast<int>(row - 1);
    });
}

matrix_shape rmat_shape(std::size_t most_vertices) {
    const std::size_t vertices = std::bit_floor(most_vertices);
    const int scale = std::countr_zero(vertices);
    std::vector<unsigned> label(vertices);
    std::iota(label.begin(), label.end(), 0U);
    std::ranges::shuffle(label, std::mt19937(32));
    std::vector<unsigned> vertex(vertices);
    for (unsigned v = 0; v < vertices; ++v)
        vertex[label[v]] = v;

    const host_array<int> starts =
        offsets_of(vertices, [&](std::size_t row) { return rmat_degree(vertex[row], scale); });
    const host_array<int> drawn(starts[vertices]);
    const host_array<int> offsets = offsets_of(vertices, [&](std::size_t row) {
        for (int edge = starts[row]; edge < starts[row + 1]; ++edge)
            drawn[edge] = static_cast<int>(label[rmat_target(vertex[row], scale, edge)]);
        int* const first = drawn.data() + starts[row];
        int* const last = drawn.data() + starts[row + 1];
        std::sort(first, last);
        return std::unique(first, last) - first;
    });
    return shape_from(offsets, [=](std::size_t row, int* columns) {
        std::copy_n(drawn.data() + starts[row], offsets[row + 1] - offsets[row], columns);
    });
}

} // namespace bench
