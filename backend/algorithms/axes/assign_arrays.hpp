// The part of an assignment that concerns terms with axes.
#pragma once

#include <vexil/compiled/algorithms/assign.hpp>

#include <span>

namespace vex::detail {

/// Checks the shapes. Returns false if it leaves the work to the flat kernels, which the terms then suit.
bool assign_arrays(term& target, term& value, std::span<const update_rule> rules, const queue_list& queues);

} // namespace vex::detail
