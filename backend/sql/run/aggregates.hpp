// SQL's aggregate functions, and GROUP BY and DISTINCT.
#pragma once

#include "sql/values/relation.hpp"

namespace vex::detail::sql {

enum class aggregate_function {
    count,
    sum,
    total,
    min,
    max,
    sum_of_counts ///< as `sum`, but 0 for no rows
};

/// The name is one of SQL's.
aggregate_function function_named(std::string_view name);

struct aggregation {
    std::string name; ///< of the result
    aggregate_function function;
    std::string argument_name; ///< aggregations with the same one share their work
    column argument;
    bool is_distinct = false;
};

struct group_request {
    std::map<std::string, column> carried{}; ///< each group gets the item of its first row
    std::vector<column> keys{};
    std::vector<aggregation> aggregations{};

    /// The part of all rows that these are. A sum may use only that part of the integers' range.
    double share = 1;

    /// The compensated sums of a part of the rows come with further columns, of what they have rounded off. A
    /// later sum of such a column, under the same name, takes those in.
    summation sums = summation::plain;
};

/// A row for each group, in the order of the keys.
relation grouped(const relation& rows, const group_request& request);

/// For each row, the aggregate of those up to it that have its item of `run`, which are adjacent. All rows
/// count.
column running_totals(const relation& rows, const term& run, aggregate_function function,
                      const column& argument, summation sums);

} // namespace vex::detail::sql
