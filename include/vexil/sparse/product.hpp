// The expression `A * x`.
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

} // namespace vex::detail
