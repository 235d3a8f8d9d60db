// Sparse matrices that can be built from pointers too. The arrays are copied, and must be as long as the
// offsets say.
#pragma once

#include <vexil/sparse/base.hpp>

#include <cstddef>
#include <vector>

namespace vex {

/// A sparse matrix on any number of devices. It also has the constructors of its base. Each device holds the
/// rows of its partition.
template <class Val, class Col = std::size_t, class Idx = std::size_t>
class SpMat : public detail::matrix_from_arrays<"SpMat", detail::devices::several, Val> {
public:
    using scalar_type = typename cl_scalar_of<Val>::type; ///< the type of an entry, or of its lanes

    SpMat() = default;
    using SpMat::matrix_from_arrays::matrix_from_arrays;

    /// Row i has the entries [row[i], row[i + 1]) of `col` and `val`, in any order; those of one column add
    /// up.
    SpMat(const std::vector<backend::command_queue>& queues, std::size_t rows, std::size_t cols,
          const Idx* row, const Col* col, const Val* val) {
        this->build(queues, "SpMat", rows, cols,
                    detail::compressed_rows{detail::given_indices(row),
                                            detail::given_indices(col),
                                            {detail::type_of<Val>(), val}});
    }

    /// `y = alpha * (A * x)`, or `y += alpha * (A * x)` if `append` is set.
    template <expression X, expression Y>
    void apply(const X& x, Y&& y, scalar_type alpha = 1, bool append = false) const {
        if (append)
            y += alpha * (*this * x);
        else
            y = alpha * (*this * x);
    }
};

/// A square matrix of `n` rows on one device, each of which follows one of `m` patterns.
template <class Val, class Col = std::ptrdiff_t, class Idx = std::size_t>
class SpMatCCSR : public detail::sparse_base<Val> {
public:
    /// Row i follows pattern p = idx[i], which has the entries [row[p], row[p + 1]) of `col` and `val`.
    /// Columns count from the diagonal.
    SpMatCCSR(const backend::command_queue& queue, std::size_t n, std::size_t m, const Idx* idx,
              const Idx* row, const Col* col, const Val* val) {
        this->build({queue}, "SpMatCCSR", n, n,
                    detail::compressed_rows{detail::given_indices(row),
                                            detail::given_indices(col),
                                            {detail::type_of<Val>(), val},
                                            detail::given_indices(idx),
                                            m});
    }
};

/// The product itself, which is an ordinary expression already. One device only.
template <class Val, class Items>
const detail::product<Val, Items> make_inline(const detail::product<Val, Items>& product) {
    detail::require_one_device("make_inline", product.matrix.devices);
    return product;
}

} // namespace vex
