// Sparse matrices that are built from ranges in CSR form. All four choose their own format from the rows they
// are given, so they differ only in name, and in that `distributed` may span devices.
#pragma once

#include <vexil/sparse/product.hpp>

#include <concepts>
#include <cstddef>
#include <iterator>
#include <memory>
#include <vector>

namespace vex {

namespace detail {

template <class Range>
concept adjacent_items = requires(const Range& range) {
    { std::begin(range) } -> std::contiguous_iterator;
    std::size(range);
};

template <class Range>
using item_of = std::iter_value_t<decltype(std::begin(std::declval<const Range&>()))>;

template <class Range>
concept index_range = adjacent_items<Range> && std::integral<item_of<Range>>;

enum class devices { one, several };

template <fixed_text Name, devices Devices, class Val, class Col, class Ptr,
          class Rhs = typename sparse::rhs_of<Val>::type>
class matrix_from_ranges : public sparse_base<Val> {
public:
    using col_type = Col;
    using ptr_type = Ptr;

    matrix_from_ranges() = default;

    /// Row i has the entries [ptr[i], ptr[i + 1]) of `col` and `val`, in any order; those of one column add
    /// up. The last argument has no effect.
    template <index_range Offsets, index_range Columns, adjacent_items Values>
    matrix_from_ranges(const queue_list& queues, std::size_t rows, std::size_t cols, const Offsets& ptr,
                       const Columns& col, const Values& val, bool /*fast_setup*/ = true) {
        if (Devices == devices::one) require_one_device(Name.characters, queues.size());
        const auto build_with = [&](const Val* values) {
            this->template build<Rhs>(queues, {Name.characters, rows, cols, indices(ptr), indices(col),
                                               values, static_cast<std::size_t>(std::size(val))});
        };
        if constexpr (std::same_as<item_of<Values>, Val>)
            build_with(std::to_address(std::begin(val)));
        else
            build_with(std::vector<Val>(std::begin(val), std::end(val)).data());
    }

    /// A scalar stands for a vector of equal items, so `A * 1` has the sums of the rows.
    template <device_value Item>
    friend const product<Val, node_t<const Item&>> operator*(const matrix_from_ranges& matrix,
                                                             const Item& item) {
        return matrix.times(item);
    }

private:
    template <class Range>
    static index_array indices(const Range& range) {
        return {std::to_address(std::begin(range)), static_cast<std::size_t>(std::size(range))};
    }
};

} // namespace detail

namespace sparse {

template <class Val, class Col = int, class Ptr = Col>
struct csr : detail::matrix_from_ranges<"sparse::csr", detail::devices::one, Val, Col, Ptr> {
    using csr::matrix_from_ranges::matrix_from_ranges;
};

template <class Val, class Col = int, class Ptr = Col>
struct ell : detail::matrix_from_ranges<"sparse::ell", detail::devices::one, Val, Col, Ptr> {
    using ell::matrix_from_ranges::matrix_from_ranges;
};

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
