// Columns stay expressions for as long as they can, so that one kernel does all the work on a row. They are
// stored where a kernel would have too many arguments, and when they are read.
#pragma once

#include "sql/values/column.hpp"
#include "terms/formula.hpp"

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

/// A row_index of 0 for each row.
untyped_vector zeros_for(const work_range& rows);

/// Raises item `indices[i]` of such a vector to `marks[i]`, where it is lower. Timing has no effect on the
/// result.
void raise_marks(const untyped_vector& marked, const work_range& index_rows, const term& indices,
                 const term& marks = scalar_of(1));

/// The sums of the sizes before each row, and then of all, as ulongs.
untyped_vector offsets_of(const work_range& rows, const term& sizes);
std::uint64_t last_offset(const untyped_vector& offsets);

/// The least and the greatest of some integers, unless all are NULL. It waits for the device.
std::optional<range> measured_bounds(const work_range& rows, const column& integers);

template <class T>
untyped_vector uploaded(const backend::command_queue& queue, const std::vector<T>& items) {
    const untyped_vector copy(type_of<T>(), queue, items.size());
    copy.write(items.data());
    return copy;
}

} // namespace vex::detail::sql
