#include "libraries/libraries.hpp"

#include <Eigen/SparseCore>

namespace bench {

namespace {

struct entries {
    template <class T>
    contender operator()(const sparse_product<T>& work) const {
        using column = Eigen::Matrix<T, Eigen::Dynamic, 1>;
        const auto rows = static_cast<Eigen::Index>(work.shape.rows());
        const Eigen::Map<const Eigen::SparseMatrix<T, Eigen::RowMajor>> matrix(
            rows, rows, static_cast<Eigen::Index>(work.shape.entries()), work.shape.offsets.host().data(),
            work.shape.columns.host().data(), work.values.host().data());
        const Eigen::Map<const column> x(work.x.host().data(), rows);
        const host_array<T> y(work.shape.rows());
        return make_contender(work, [=] { Eigen::Map<column>(y.data(), rows).noalias() = matrix * x; }, y);
    }
};

} // namespace

library eigen_library() {
    return make_library("Eigen", "a row-major SparseMatrix with 32-bit indices, and OpenMP", entries{});
}

} // namespace bench
