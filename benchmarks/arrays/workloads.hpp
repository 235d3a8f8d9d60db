// The work on arrays that array_benchmark times, in each of its spellings.
#pragma once

#include <vexil/vexil.hpp>

#include <array>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace arrays {

using shape = std::vector<std::size_t>;

/// Each reads `input`, and writes the front of `output`.
struct workload {
    std::string kind; ///< what peers.py and the OpenMP loops know it by
    shape extents;
    std::vector<int> axes; ///< of a fold
    std::string spelling;
    std::size_t results;
    std::function<void()> run;

    std::size_t items() const { return vex::detail::items_in(extents); }
};

inline constexpr std::array<float, 25> window{1, 2, 3, 2, 1, 2, 4, 6, 4, 3, 3, 6, 9,
                                              6, 2, 2, 4, 6, 4, 1, 1, 2, 3, 2, 5};

class workloads {
public:
    /// The largest have 2^bits items; `bits` is even, and at least 16.
    workloads(const std::vector<vex::command_queue>& queues, unsigned bits)
        : input(queues, std::size_t{1} << bits), output(queues, input.size(), 0),
          weights_(queues, vex::extents[5][5], window.data()) {
        input = vex::cast<float>(vex::cast<unsigned>(vex::element_index()) * 2654435761U >> 8) / 0x1p24F;
        const std::size_t n = input.size();
        const std::size_t side = std::size_t{1} << bits / 2;
        add("copy", {n}, {}, "array", n, [this] { output = input; });
        add_stencils(std::size_t{1} << (bits - 1) / 3, side / 2);
        for (const shape& extents : {shape{side, side}, shape{n / 64, 64}, shape{64, n / 64}})
            for (const int axis : {0, 1})
                add_sums(extents, axis);
        add_softmax(side, side);
        add_softmax(n / 256, 256);
        add_rearrangements(side, side);
        add_rearrangements(side - 1, side - 3);
        add_folds(n, side);
    }

    vex::vector<float> input;
    vex::vector<float> output;
    std::vector<workload> all;

private:
    using part = vex::subrange<float>;

    static auto array_of(vex::vector<float>& items, const shape& extents) {
        return vex::reshape(part(items, 0, vex::detail::items_in(extents)), extents);
    }

    void add(std::string kind, shape extents, std::vector<int> axes, std::string spelling,
             std::size_t results, std::function<void()> run) {
        all.push_back({std::move(kind), std::move(extents), std::move(axes), std::move(spelling), results,
                       std::move(run)});
    }

    void add_stencils(std::size_t n, std::size_t side) {
        using vex::range, vex::shifted, vex::boundary::wrap;
        const shape cube{n, n, n};
        const auto u = array_of(input, cube);
        const auto v = array_of(output, cube);
        add("periodic stencil", cube, {}, "array", n * n * n, [=] {
            v = shifted(u, {-1, 0, 0}, wrap) + shifted(u, {1, 0, 0}, wrap) + shifted(u, {0, -1, 0}, wrap) +
                shifted(u, {0, 1, 0}, wrap) + shifted(u, {0, 0, -1}, wrap) + shifted(u, {0, 0, 1}, wrap) -
                5 * u;
        });

        const auto end = static_cast<std::ptrdiff_t>(n);
        const range low(0, end - 2);
        const range mid(1, end - 1);
        const range high(2, end);
        add("inner stencil", cube, {}, "array", n * n * n, [=] {
            v(mid, mid, mid) = u(low, mid, mid) + u(high, mid, mid) + u(mid, low, mid) + u(mid, high, mid) +
                               u(mid, mid, low) + u(mid, mid, high) - 5 * u(mid, mid, mid);
        });
        add("inner stencil", cube, {}, "slicer", n * n * n, [=, this, s = vex::slicer<3>(cube.data())] {
            const vex::vector<float>& x = input;
            s[mid][mid][mid](output) = s[low][mid][mid](x) + s[high][mid][mid](x) + s[mid][low][mid](x) +
                                       s[mid][high][mid](x) + s[mid][mid][low](x) + s[mid][mid][high](x) -
                                       5 * s[mid][mid][mid](x);
        });

        const shape image{side, side};
        add("correlation", image, {}, "array", side * side,
            [this, a = array_of(input, image), b = array_of(output, image)] {
                b = vex::correlate(a, weights_, vex::boundary::clamp);
            });
        const std::size_t inner = side - 4;
        add("inner correlation", image, {}, "slicer", inner * inner, [=, this] {
            const auto block = vex::extents[inner][inner][5][5];
            const vex::gslice<4> windows(0, block, {side, 1, side, 1});
            part(output, 0, inner * inner) = vex::reduce<vex::SUM>(
                block, windows(input) * vex::reshape(weights_.vec(), block, vex::extents[2][3]),
                vex::extents[2][3]);
        });
    }

    template <class Kind>
    void add_fold(const char* kind, const shape& extents, const std::vector<int>& axes) {
        std::size_t results = vex::detail::items_in(extents);
        for (const int axis : axes)
            results /= extents[axis];
        add(kind, extents, axes, "array", results,
            [axes, a = array_of(input, extents), b = part(output, 0, results)]() mutable {
                b = vex::reduce<Kind>(a, axes);
            });
    }

    void add_sums(const shape& extents, int axis) {
        add_fold<vex::SUM>("sum", extents, {axis});
        add("sum", extents, {axis}, "slicer", extents[1 - axis],
            [=, this, b = part(output, 0, extents[1 - axis])]() mutable {
                b = vex::reduce<vex::SUM>(vex::extents[extents[0]][extents[1]], input, axis);
            });
    }

    void add_softmax(std::size_t rows, std::size_t columns) {
        const shape extents{rows, columns};
        add("softmax", extents, {}, "array", rows * columns,
            [a = array_of(input, extents), b = array_of(output, extents)] {
                const auto e = exp(a - vex::reduce<vex::MAX>(a, 1, vex::keep_axes));
                b = e / vex::reduce<vex::SUM>(e, 1, vex::keep_axes);
            });
        add("softmax", extents, {}, "slicer", rows * columns, [this, block = vex::extents[rows][columns]] {
            const auto along_rows = [&](const auto& totals) {
                return vex::reshape(totals, block, vex::extents[0]);
            };
            const auto e = exp(input - along_rows(vex::reduce<vex::MAX>(block, input, 1)));
            output = e / along_rows(vex::reduce<vex::SUM>(block, e, 1));
        });
    }

    void add_rearrangements(std::size_t rows, std::size_t columns) {
        const shape extents{rows, columns};
        const std::size_t n = rows * columns;
        const auto a = array_of(input, extents);
        add("transpose", extents, {}, "array", n,
            [a, b = array_of(output, {columns, rows})] { b = vex::transpose(a); });
        add("transpose", extents, {}, "slicer", n, [=, this] {
            part(output, 0, n) = vex::reshape(input, vex::extents[columns][rows], vex::extents[1][0]);
        });
        add("broadcast add", extents, {}, "array", n,
            [a, b = array_of(output, extents)] { b = a + a(0, vex::_); });
    }

    /// From one long result to many short ones.
    void add_folds(std::size_t n, std::size_t side) {
        add_fold<vex::SUM>("fold: sum", {1, n}, {1});
        for (const std::size_t width : {2, 3, 7, 16, 33, 100, 257, 1000, 4099})
            for (const int axis : {0, 1}) {
                add_fold<vex::SUM>("fold: sum", {n / width, width}, {axis});
                add_fold<vex::SUM>("fold: sum", {width, n / width}, {axis});
            }
        const std::size_t third = n / 129 / 65;
        for (const shape& extents :
             {shape{n / 4096, 64, 64}, shape{129, third, 65}, shape{n / 300, 100, 3}, shape{3, n / 15, 5}})
            for (const std::vector<int>& axes : {std::vector{0}, {1}, {2}, {0, 2}})
                add_fold<vex::SUM>("fold: sum", extents, axes);
        for (const shape& extents : {shape{side, side}, shape{n / 101, 101}})
            for (const int axis : {0, 1}) {
                add_fold<vex::MAX>("fold: max", extents, {axis});
                add_fold<vex::ARGMAX>("fold: argmax", extents, {axis});
                add_fold<vex::VARIANCE>("fold: variance", extents, {axis});
            }
    }

    vex::multi_array<float, 2> weights_;
};

} // namespace arrays
