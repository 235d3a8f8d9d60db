// SQL's strftime, for the years from 1000 to 9999. SQLite's versions differ on earlier ones, and on days that
// their months do not have, so those are left in doubt.
#pragma once

#include "sql/values/column.hpp"

namespace vex::detail::sql {

/// The times are texts, or else seconds from 1970. Gives nothing for a format with other fields than
/// `%Y %m %d %H %M %S %j %w %s`.
std::optional<partial_column> formatted_times(const work_range& rows, std::string_view format,
                                              const column& times);

} // namespace vex::detail::sql
