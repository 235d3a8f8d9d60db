// The node for an array whose items take kernels of their own.
#pragma once

#include <vexil/expression.hpp>

#include <utility>

namespace vex::detail {

/// `Add` is called with a collector in each use, and adds the operand of a computed array.
template <class T, class Add>
struct computed_node : leaf<node_kind::vector, T, T, vector_expression<computed_node<T, Add>>> {
    explicit computed_node(Add function) : add(std::move(function)) {}
    void collect(const collector& into) const { add(into); }

    Add add;
};

template <class T, class Add>
const computed_node<T, Add> computed_by(Add add) {
    return computed_node<T, Add>(std::move(add));
}

} // namespace vex::detail
