// SQL's arithmetic. SQLite turns an integer that overflows into a real, so each result has bounds, and one
// that might overflow is declined. All operands are numbers, or all NULL.
#pragma once

#include "sql/values/column.hpp"

namespace vex::detail::sql {

/// The symbol is one of `+ - * / %`.
column arithmetic(char symbol, const column& a, const column& b);

column absolute(const column& numbers);
column cast_to_real(const column& numbers);
column cast_to_integer(const column& numbers);

} // namespace vex::detail::sql
