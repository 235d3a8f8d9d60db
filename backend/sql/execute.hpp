// Runs a plan on the devices.
#pragma once

#include "sql/evaluator.hpp"
#include "sql/plan.hpp"
#include "sql/resident_tables.hpp"

namespace vex::detail::sql {

struct execution {
    std::vector<cell_list> columns;
    std::size_t chunks = 0; ///< of a table that is over the budget
};

execution execute(const query_plan& plan, resident_tables& tables, evaluator& evaluate);

} // namespace vex::detail::sql
