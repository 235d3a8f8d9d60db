// Window functions, as a sort and then scans within its partitions.
#pragma once

#include "sql/run/evaluator.hpp"

namespace vex::detail::sql {

/// The rows that count, with a column for each window. As in SQLite, they are in the order of the first.
relation with_windows(relation rows, const std::vector<node_ref>& windows, evaluator& evaluate,
                      summation sums);

} // namespace vex::detail::sql
