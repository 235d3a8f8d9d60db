// Columns stay expressions for as long as they can, so that one kernel does all the work on a row. They are
// stored where a kernel would have too many arguments, and when they are read.
#pragma once

#include "sql/values/column.hpp"

#include <span>

namespace vex::detail::sql {

/// The expression as an engine should get it. Its functions are too small to count against unrolling.
term fused(term items);

/// Replaces each expression by a vector, with few kernels. Vectors stay as they are.
void store(const work_range& rows, const std::vector<term*>& expressions);

/// Stores the largest expressions, until all fit one kernel with room to spare.
void fit_one_kernel(const work_range& rows, const std::vector<term*>& expressions);

/// Stores it if it is so large that a few such would not fit one kernel.
term lightened(const work_range& rows, term items);
column lightened(const work_range& rows, column items);

untyped_vector stored(const work_range& rows, const term& items);

/// The indices of the rows in which the condition is not zero.
untyped_vector rows_where(const work_range& rows, const term& condition);

/// 1 in the rows that have one of these indices, and 0 elsewhere.
term marked_rows(const work_range& rows, const work_range& index_rows, const term& indices);

template <class T>
untyped_vector uploaded(const backend::command_queue& queue, const std::vector<T>& items) {
    const untyped_vector copy(type_of<T>(), queue, items.size());
    copy.write(items.data());
    return copy;
}

} // namespace vex::detail::sql
