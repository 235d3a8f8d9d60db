// The part of an assignment that concerns terms with axes.
#pragma once

#include <vexil/compiled/algorithms/assign.hpp>

#include <span>

namespace vex::detail {

/// Checks the shapes. Returns false if it leaves the work to the flat kernels, which the terms then suit.
bool assign_arrays(term& target, term& value, std::span<const update_rule> rules, const queue_list& queues);

/// For tuples that are too large for one kernel. Every value is kept before any is stored.
void assign_by_columns(term targets, term values, const queue_list& queues);

/// Makes a term with axes fit for an engine that knows only flat sequences.
void flatten(const char* operation, term& items);

} // namespace vex::detail
