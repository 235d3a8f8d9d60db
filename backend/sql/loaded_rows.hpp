// What a vex::sql::table holds.
#pragma once

#include "sql/row_reader.hpp"

namespace vex::detail::sql {

struct loaded_rows {
    queue_list queues;
    std::vector<std::string> names;
    std::vector<piece> pieces; ///< in the order of their rows
};

} // namespace vex::detail::sql
