// What all sparse matrix classes have in common.
#pragma once

#include <vexil/sparse/arrays.hpp>
#include <vexil/sparse/product.hpp>

#include <concepts>
#include <cstddef>

namespace vex {

namespace detail {

/// A copy shares the pattern, which never changes, and has values of its own.
/// @exposed
template <class Val>
class sparse_base {
public:
    using value_type = Val;
    using val_type = Val; ///< the type of an entry

    /// The number of rows.
    std::size_t rows() const { return handle_.rows; }
    /// The number of columns.
    std::size_t cols() const { return handle_.columns; }
    /// The number of entries.
    std::size_t nonzeros() const { return handle_.entries; }

    /// Replaces the values that the matrix was built from by as many others, in the same order. It only
    /// queues work, unless they are on the host.
    template <value_array<Val> Values>
    void set_values(const Values& values) {
        set_sparse_values(handle_, detail::lower_values<Val>(values));
    }

    void set_values(const Val* values) { set_sparse_values(handle_, {type_of<Val>(), values}); }

    /// As many items as the shorter side has, with zeros where there is no entry.
    vector<Val> diagonal() const {
        vector<Val> items;
        take_diagonal(handle_, items.storage());
        return items;
    }

    /// An expression of rows() items. `items` is any expression of cols() items.
    template <class E>
        requires expression<E> || adapted_operand<const E>
    friend const product<Val, node_t<const E&>> operator*(const sparse_base& matrix, const E& items) {
        return matrix.times(items);
    }

protected:
    sparse_base() = default;
    sparse_base(const sparse_base& other) : handle_(copy_of(other.handle_)) {}
    sparse_base(sparse_base&&) noexcept = default;
    ~sparse_base() = default;

    sparse_base& operator=(const sparse_base& other) {
        if (this != &other) copy_into(handle_, other.handle_);
        return *this;
    }

    sparse_base& operator=(sparse_base&& other) noexcept {
        if (this != &other) move_into(handle_, other.handle_);
        return *this;
    }

    template <class E>
    product<Val, node_t<const E&>> times(const E& items) const {
        return {handle_, detail::as_node(items)};
    }

    template <class Rhs = typename sparse::rhs_of<Val>::type, class Source>
    void build(const queue_list& queues, const char* name, std::size_t rows, std::size_t cols,
               const Source& source) {
        constexpr long_rows splitting = has_addable_sums<Val, Rhs> ? long_rows::split : long_rows::whole;
        handle_ = make_sparse_matrix(queues, {name, rows, cols, type_of<Val>(), splitting}, source);
    }

private:
    friend struct sparse_access;

    sparse_handle handle_;
};

struct sparse_access {
    template <class Matrix>
    static Matrix transposed(const Matrix& matrix) {
        Matrix result;
        result.handle_ = transpose_of(matrix.handle_);
        return result;
    }
};

enum class devices { one, several };

/// Each array is a contiguous range on the host, or an expression.
/// @exposed
template <fixed_text Name, devices Devices, class Val, class Rhs = typename sparse::rhs_of<Val>::type>
class matrix_from_arrays : public sparse_base<Val> {
public:
    matrix_from_arrays() = default;

    /// Row i has the entries [ptr[i], ptr[i + 1]) of `col` and `val`, in any order; those of one column add
    /// up. The last argument has no effect.
    template <index_array Offsets, index_array Columns, value_array<Val> Values>
    matrix_from_arrays(const queue_list& queues, std::size_t rows, std::size_t cols, const Offsets& ptr,
                       const Columns& col, const Values& val, bool /*fast_setup*/ = true) {
        build_on(queues, rows, cols,
                 compressed_rows{detail::lower_indices(ptr), detail::lower_indices(col),
                                 detail::lower_values<Val>(val)});
    }

    /// Entry k is `val[k]`, at `row[k]` and `col[k]`. They come in any order, and those of one place add up.
    template <index_array Rows, index_array Columns, value_array<Val> Values>
    matrix_from_arrays(from_triplets_t, const queue_list& queues, std::size_t rows, std::size_t cols,
                       const Rows& row, const Columns& col, const Values& val) {
        build_on(queues, rows, cols,
                 sparse_triplets{detail::lower_indices(row), detail::lower_indices(col),
                                 detail::lower_values<Val>(val)});
    }

private:
    template <class Source>
    void build_on(const queue_list& queues, std::size_t rows, std::size_t cols, const Source& source) {
        if (Devices == devices::one) require_one_device(Name.characters, queues.size());
        this->template build<Rhs>(queues, Name.characters, rows, cols, source);
    }
};

/// Any sparse matrix but one whose rows follow patterns.
template <class Matrix>
concept transposable_matrix =
    std::derived_from<Matrix, sparse_base<typename Matrix::value_type>> && std::default_initializable<Matrix>;

} // namespace detail

/// A new matrix, whose set_values() takes the same values as this one's. Blocks are moved, but not turned.
template <detail::transposable_matrix Matrix>
Matrix transpose(const Matrix& matrix) {
    return detail::sparse_access::transposed(matrix);
}

} // namespace vex
