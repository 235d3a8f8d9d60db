// Runs a plan on the devices.
#pragma once

#include "sql/load/resident_tables.hpp"
#include "sql/parse/plan.hpp"
#include "sql/run/evaluator.hpp"

namespace vex::detail::sql {

struct execution {
    std::vector<value_list> columns;
    std::size_t chunks = 0; ///< of a table that is over the budget
};

execution execute(const query_plan& plan, resident_tables& tables, evaluator& evaluate, summation sums);

} // namespace vex::detail::sql
