// SQL's arithmetic. SQLite turns an integer that overflows into a real, so each result has bounds, and one
// that might overflow is declined. All operands are numbers, or all NULL.
#pragma once

#include "sql/values/column.hpp"

namespace vex::detail::sql {

/// The symbol is one of `+ - * / %`.
column arithmetic(char symbol, const column& a, const column& b);

column absolute(const column& numbers);

/// To at most 15 places. SQLite prints the number and reads it back, and its versions differ on what is
/// nearly a tie.
partial_column rounded(const column& numbers, int places);

column cast_to_real(const column& numbers);
column cast_to_integer(const column& numbers);

} // namespace vex::detail::sql
