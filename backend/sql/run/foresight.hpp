// What can be told of a query before anything is loaded.
#pragma once

#include "sql/load/resident_tables.hpp"
#include "sql/parse/plan.hpp"

namespace vex::detail::sql {

/// Declines a plan that the devices would decline whatever its tables hold, unless they held nothing.
void require_runnable(const query_plan& plan);

bool is_resident(const query_plan& plan, const resident_tables& tables);

/// Declines a query for which SQLite, by these steps of its own plan, may read only a little of its tables.
void decline_if_sqlite_reads_little(const query_plan& plan, const std::vector<std::string>& steps);

} // namespace vex::detail::sql
