// Names what is wrong with compressed rows. Devices find out whether anything is, and only then does the host
// look at every entry.
#pragma once

#include <vexil/compiled/sparse/sparse.hpp>

namespace vex::detail {

void require_sizes(const matrix_setting& matrix);

/// Throws unless the array has that many items; `what` names them.
void require_length(const char* name, const char* what, const given_array& items, std::size_t needed);

/// Throws unless the offsets, which are on the host, ascend within the other two arrays.
void require_valid_offsets(const matrix_setting& matrix, const compressed_rows& source);

/// Throws unless the arrays, which are on the host and have valid offsets, name columns of the matrix.
/// Returns the number of entries.
std::size_t require_valid_columns(const matrix_setting& matrix, const compressed_rows& source);

} // namespace vex::detail
