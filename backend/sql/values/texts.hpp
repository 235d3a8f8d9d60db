// SQL's functions of texts. Each works on the strings of the pool, or on those of the rows if they are fewer.
#pragma once

#include "sql/values/column.hpp"

namespace vex::detail::sql {

enum class letter_case { lower, upper };

/// The characters of texts, or the bytes of blobs.
column length_of(const work_range& rows, const column& strings);

/// It changes only ASCII letters.
column in_case(const work_range& rows, const column& text, letter_case wanted);

/// The start and the count are integers of at most 31 bits.
column substring(const work_range& rows, const column& text, const column& start, const column& count);

} // namespace vex::detail::sql
