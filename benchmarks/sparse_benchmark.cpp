// Prints the milliseconds that it takes to build and change the 7-point matrix of a cube, in doubles.
// sparse_cupy.py runs it beside the same work in CuPy. Usage: sparse_benchmark [SIDE]
#include "text_stats/best_device.hpp"

#include <vexil/vexil.hpp>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <functional>
#include <iostream>
#include <string>

namespace {

using matrix = vex::SpMat<double, int, int>;

/// The median of three calls, after one that compiles.
void time_work(const vex::Context& device, const char* name, const std::function<void()>& work) {
    std::array<double, 4> times{};
    for (double& time : times) {
        const auto start = std::chrono::steady_clock::now();
        work();
        device.finish();
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
    std::sort(times.begin() + 1, times.end());
    std::printf("%s: %.3f\n", name, times[2]);
}

struct cube {
    explicit cube(int side) : points(std::size_t{1} * side * side * side) {
        for (auto* each : {&row, &col})
            each->reserve(7 * points);
        for (int point = 0; point < static_cast<int>(points); ++point) {
            for (const int stride : {side * side, side, 1})
                if (point / stride % side > 0) add(point, point - stride, -1);
            add(point, point, 6);
            for (const int stride : {1, side, side * side})
                if (point / stride % side < side - 1) add(point, point + stride, -1);
            ptr.push_back(static_cast<int>(col.size()));
        }
    }

    void add(int i, int j, double value) {
        row.push_back(i);
        col.push_back(j);
        val.push_back(value);
    }

    /// Its product with the numbers of the points.
    std::vector<double> moments() const {
        std::vector<double> sums(points);
        for (std::size_t k = 0; k < val.size(); ++k)
            sums[row[k]] += val[k] * col[k];
        return sums;
    }

    std::size_t points;
    std::vector<int> ptr{0};
    std::vector<int> row;
    std::vector<int> col;
    std::vector<double> val;
};

void measure(const vex::Context& device, const cube& host) {
    const std::size_t n = host.points;
    const vex::vector<double> expected(device, host.moments());
    const vex::vector<double> x = vex::element_index(0, n);
    matrix built;
    const auto time_matrix = [&](const char* name, const std::function<void()>& work) {
        time_work(device, name, work);
        vex::precondition(!vex::any_of(device)(built * x != expected), std::string(name) + " is wrong");
    };

    time_matrix("host CSR", [&] { built = matrix(device, n, n, host.ptr, host.col, host.val); });

    const vex::vector<int> ptr(device, host.ptr);
    vex::vector<int> row(device, host.row);
    vex::vector<int> col(device, host.col);
    vex::vector<double> val(device, host.val);
    time_matrix("device CSR", [&] { built = matrix(device, n, n, ptr, col, val); });
    time_matrix("new values, in CSR's order", [&] { built.set_values(val); });
    vex::vector<double> diagonal;
    time_work(device, "diagonal", [&] { diagonal = built.diagonal(); });
    vex::precondition(!vex::any_of(device)(diagonal != 6), "the diagonal is wrong");
    time_matrix("transpose", [&] { built = vex::transpose(built); });

    vex::vector<std::uint32_t> lots = vex::Random<std::uint32_t>()(vex::element_index(0, val.size()), 1);
    vex::sort_by_key(lots, std::tie(row, col, val));
    time_matrix("shuffled device triplets",
                [&] { built = matrix(vex::from_triplets, device, n, n, row, col, val); });
    time_matrix("new values, in the triplets' order", [&] { built.set_values(val); });
}

} // namespace

int main(int argc, char** argv) try {
    const vex::Context device = best_device();
    std::cout << device.device(0).name() << '\n';
    measure(device, cube(argc > 1 ? std::stoi(argv[1]) : vex::is_cpu(device.queue(0)) ? 128 : 256));
} catch (const std::exception& failure) {
    std::cerr << "sparse_benchmark: " << failure.what() << '\n';
    return 1;
}
