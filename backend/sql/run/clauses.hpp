// The clauses of a query that follow FROM and WHERE.
//
// Rows that come in several stretches are first reduced, each stretch on its device, to what the answer may
// need of them. What is left of all stretches is then put on one device and finished there.
#pragma once

#include "sql/parse/plan.hpp"
#include "sql/run/aggregates.hpp"
#include "sql/run/evaluator.hpp"

namespace vex::detail::sql {

class clauses {
public:
    clauses(const query_plan& plan, evaluator& evaluate, summation sums);

    /// Whether the outputs of each stretch are part of the answer as they are.
    bool streams() const { return !plan_.is_grouped && !plan_.is_distinct && plan_.order.empty(); }

    /// OFFSET, and where LIMIT ends.
    std::size_t first_row() const { return first_row_; }
    std::size_t end_row() const { return end_row_; }

    /// The rows of the answer, of rows that are in one stretch.
    relation finish(const relation& rows);

    /// `share` is the stretch's part of the driving table.
    relation reduce_stretch(const relation& rows, double share);
    relation finish_reduced(const relation& rows);

    std::vector<column> outputs(const relation& rows);

private:
    group_request request_keys(const relation& rows);
    column carry(const node& expression, const relation& rows, std::map<std::string, column>& into);
    aggregation aggregation_of(const node& call, const relation& rows);
    relation distinct(const relation& rows);
    relation window(relation rows, std::size_t first);
    relation finish_groups(relation groups);

    const query_plan& plan_;
    evaluator& evaluate_;
    summation sums_;
    std::size_t first_row_ = 0;
    std::size_t end_row_ = std::numeric_limits<std::size_t>::max();
};

} // namespace vex::detail::sql
