// Sparse matrices that are built from ranges or expressions. All four choose their own format from the rows
// they are given, so they differ only in name, and in that `distributed` may span devices.
#pragma once

#include <vexil/sparse/base.hpp>

namespace vex {

namespace detail {

/// The base of the classes of `vex::sparse`. It has the constructors of its own base.
/// @exposed
template <fixed_text Name, devices Devices, class Val, class Col, class Ptr,
          class Rhs = typename sparse::rhs_of<Val>::type>
class matrix_from_ranges : public matrix_from_arrays<Name, Devices, Val, Rhs> {
public:
    using col_type = Col; ///< as the class was given it
    using ptr_type = Ptr; ///< likewise
    using matrix_from_ranges::matrix_from_arrays::matrix_from_arrays;

    /// A scalar stands for a vector of equal items, so `A * 1` has the sums of the rows.
    template <device_value Item>
    friend const product<Val, node_t<const Item&>> operator*(const matrix_from_ranges& matrix,
                                                             const Item& item) {
        return matrix.times(item);
    }
};

} // namespace detail

namespace sparse {

/// A sparse matrix on one device.
template <class Val, class Col = int, class Ptr = Col>
struct csr : detail::matrix_from_ranges<"sparse::csr", detail::devices::one, Val, Col, Ptr> {
    using csr::matrix_from_ranges::matrix_from_ranges;
};

/// The same, under another name.
template <class Val, class Col = int, class Ptr = Col>
struct ell : detail::matrix_from_ranges<"sparse::ell", detail::devices::one, Val, Col, Ptr> {
    using ell::matrix_from_ranges::matrix_from_ranges;
};

/// The same, under another name.
template <class Val, class Col = int, class Ptr = Col>
struct matrix : detail::matrix_from_ranges<"sparse::matrix", detail::devices::one, Val, Col, Ptr> {
    using matrix::matrix_from_ranges::matrix_from_ranges;
};

/// Each device holds the rows of its partition. `Matrix` is one of the three above, and gives the types.
template <class Matrix, class Rhs = typename rhs_of<typename Matrix::value_type>::type>
struct distributed
    : detail::matrix_from_ranges<"sparse::distributed", detail::devices::several, typename Matrix::value_type,
                                 typename Matrix::col_type, typename Matrix::ptr_type, Rhs> {
    using distributed::matrix_from_ranges::matrix_from_ranges;
};

} // namespace sparse
} // namespace vex
