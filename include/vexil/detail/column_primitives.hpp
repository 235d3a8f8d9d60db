// Assignments of more columns than one kernel has room for.
#pragma once

#include <vexil/detail/term.hpp>

namespace vex::detail {

/// Whether the operands of both sides fit the arguments of one kernel, on any device.
bool fits_one_kernel(const expr& target, const expr& value);

/// As `assign` of two tuples, with as many columns in each kernel as fit.
void assign_in_groups(const term& targets, const term& values, const queue_list& queues);

} // namespace vex::detail
