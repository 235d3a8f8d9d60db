// The compiled side of matmul and tensordot. Each adds the operand of a computed array of `type`, and throws
// if the shapes do not match.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <vector>

namespace vex::detail {

/// Pairs of axes, one of each factor.
struct summed_axes {
    std::vector<std::ptrdiff_t> left;
    std::vector<std::ptrdiff_t> right;
};

/// The last `count` axes of the left factor, and the first of the right.
summed_axes adjoining_axes(std::size_t count);

void add_matmul(const collector& into, const type_ref& type, term left, term right);
void add_tensordot(const collector& into, const type_ref& type, term left, term right,
                   const summed_axes& axes);

} // namespace vex::detail
