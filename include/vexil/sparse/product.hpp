// What all sparse matrix classes have in common: their sizes, and `A * x`.
#pragma once

#include <vexil/compiled/sparse/sparse.hpp>
#include <vexil/sparse/arithmetic.hpp>
#include <vexil/vector.hpp>

#include <cstddef>
#include <utility>

namespace vex::detail {

/// To the expression around it, a vector. Each use computes it afresh.
template <class Val, class Items>
struct product
    : leaf<node_kind::vector, typename product_arithmetic<Val, typename Items::value_type>::sum_type> {
    static constexpr std::size_t components = Items::components;

    product(sparse_handle left, const Items& right) : matrix(std::move(left)), items(right) {}

    void collect(const collector& into) const {
        add_sparse_product(into, matrix, detail::lower_component(items, into.component),
                           arithmetic_of<Val, typename Items::value_type>(matrix.language));
    }

    sparse_handle matrix;
    Items items;
};

/// A matrix never changes, so copies share it.
template <class Val>
class sparse_base {
public:
    using value_type = Val;
    using val_type = Val;

    std::size_t rows() const { return handle_.rows; }
    std::size_t cols() const { return handle_.columns; }
    std::size_t nonzeros() const { return handle_.entries; }

    /// An expression of rows() items. `items` is any expression of cols() items.
    template <class E>
        requires expression<E> || adapted_operand<const E>
    friend const product<Val, node_t<const E&>> operator*(const sparse_base& matrix, const E& items) {
        return matrix.times(items);
    }

protected:
    sparse_base() = default;

    template <class E>
    product<Val, node_t<const E&>> times(const E& items) const {
        return {handle_, detail::as_node(items)};
    }

    template <class Rhs = typename sparse::rhs_of<Val>::type>
    void build(const queue_list& queues, const compressed_rows& source) {
        handle_ = make_sparse_matrix(queues, source, type_of<Val>(),
                                     has_addable_sums<Val, Rhs> ? long_rows::split : long_rows::whole);
    }

private:
    sparse_handle handle_;
};

} // namespace vex::detail
