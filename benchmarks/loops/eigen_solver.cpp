#include "loops/eigen_solver.hpp"

#include <Eigen/SparseCore>

#include <array>
#include <memory>
#include <utility>

// With rows first, Eigen runs the product on all of OpenMP's threads.
solver eigen_solver(const compressed_matrix& matrix, const std::vector<double>& b) {
    using rows_first = Eigen::SparseMatrix<double, Eigen::RowMajor>;
    const auto size = static_cast<Eigen::Index>(b.size());
    const Eigen::Map<const rows_first> A(size, size, static_cast<Eigen::Index>(matrix.values.size()),
                                         matrix.offsets.data(), matrix.columns.data(), matrix.values.data());
    const Eigen::Map<const Eigen::VectorXd> right(b.data(), size);
    const auto vectors = std::make_shared<std::array<Eigen::VectorXd, 4>>();

    return [=](int steps) {
        auto& [x, r, p, q] = *vectors;
        x.setZero(size);
        p = r = right;
        double rho = r.squaredNorm();
        for (int step = 0; step < steps; ++step) {
            q.noalias() = A * p;
            const double alpha = rho / p.dot(q);
            x += alpha * p;
            r -= alpha * q;
            const double previous = std::exchange(rho, r.squaredNorm());
            p = r + rho / previous * p;
        }
        return rho;
    };
}
