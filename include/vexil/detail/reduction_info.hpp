// The operators of the Reductor kinds whose text depends on the item type.
#pragma once

#include <vexil/detail/function_info.hpp>

namespace vex::detail {

/// Applies `op`, an operator on numbers, to each lane of two values of a vector type.
function_ref make_lanewise(const type_ref& type, const function_ref& op);

/// Adds two sums, each a struct of its rounded value, `first`, and of what rounding took from it, `second`.
function_ref make_compensated_sum(const type_ref& pair);

} // namespace vex::detail
