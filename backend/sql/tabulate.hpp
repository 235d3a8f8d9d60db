// Functions that the devices lack, such as upper() or round(), are still quick where they have few distinct
// arguments: SQLite makes a table of their results, in which the rows look theirs up.
#pragma once

#include "sql/relation.hpp"
#include "sql/sqlite.hpp"
#include "sql/syntax.hpp"

namespace vex::detail::sql {

/// It takes the rows of groups, if they are few; or one operand that is coded by a dictionary or is an
/// integer with narrow bounds, among constants. It declines the rest.
column tabulate(connection& sqlite, const node& operation, const std::vector<column>& operands,
                const relation& rows);

} // namespace vex::detail::sql
