// SQL's scalar functions, other than those that choose among their operands. The devices have the everyday
// ones. Any other is still quick where it has few distinct arguments: SQLite lists its results, and the rows
// look theirs up.
#pragma once

#include "sql/parse/syntax.hpp"
#include "sql/sqlite/sqlite.hpp"
#include "sql/values/relation.hpp"

namespace vex::detail::sql {

/// An operation and its operands, on some rows.
struct row_operation {
    const node& operation;
    const std::vector<column>& operands;
    const relation& rows;
};

/// By the devices or by a list, whichever is quicker. Declines if neither can serve.
column function_result(connection& sqlite, const row_operation& call);

/// Whether the devices have the function for some kinds of operand.
bool is_everyday_function(std::string_view name);

/// Has SQLite work out the operation for each argument that may come, if there are at most `most`. It takes
/// the rows of groups; or one operand that is a string or an integer, among constants.
std::optional<column> tabulate(connection& sqlite, const row_operation& call, std::size_t most);

/// Has SQLite work out the rows that are in doubt.
column settled(connection& sqlite, const row_operation& call, const partial_column& partial);

[[noreturn]] void decline_operation(const node& operation);

} // namespace vex::detail::sql
