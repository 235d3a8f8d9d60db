// A vector that a function can index safely. A body cannot see the kernel's operands, so it gets the address,
// the size and the place for reports in one struct.
#pragma once

#include <vexil/compiled/describe/expr_node.hpp>

namespace vex::detail {

/// Makes that struct from one operand, a pointer. Its member `items` is the address.
expr checked_items(const type_ref& item);

/// Takes the struct and an index. It treats a bad index as kernels/thread/index_check.cl does.
function_ref checked_reader(const type_ref& item);

} // namespace vex::detail
