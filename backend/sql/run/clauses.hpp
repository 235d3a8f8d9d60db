// The clauses of a query that follow FROM and WHERE.
//
// Rows that come in several pieces are first reduced, each piece on its device, to what the answer may need
// of them. What is left of all pieces is then put on one device and finished there.
#pragma once

#include "sql/parse/plan.hpp"
#include "sql/run/aggregates.hpp"
#include "sql/run/evaluator.hpp"

namespace vex::detail::sql {

class clauses {
public:
    clauses(const query_plan& plan, evaluator& evaluate, summation sums);

    bool streams() const { return plan_.streams(); }

    /// Whether reducing can leave fewer rows.
    bool reduces() const {
        return plan_.is_grouped || (plan_.windows.empty() && (plan_.is_distinct || plan_.limit));
    }

    /// OFFSET, and where LIMIT ends.
    std::size_t first_row() const { return first_row_; }
    std::size_t end_row() const { return end_row_; }

    /// The rows of the answer, of rows that are in one piece.
    relation finish(const relation& rows);

    /// `share` is the piece's part of all rows, or less.
    relation reduce_piece(const relation& rows, double share);
    relation reduce_again(const relation& reduced);
    relation finish_reduced(const relation& reduced);

    std::vector<column> outputs(const relation& rows) { return evaluate_(plan_.outputs, rows); }

private:
    enum class input { rows, reduced };

    column carry(const node& expression, const relation& rows, std::map<std::string, column>& into);
    aggregation aggregation_of(const node& call, const relation& rows, input given);
    relation groups_of(const relation& rows, input given, double share);
    relation distinct(const relation& rows);
    relation chosen_rows(relation rows, std::size_t first);
    relation finish(relation rows, input given);

    const query_plan& plan_;
    evaluator& evaluate_;
    summation sums_;
    std::size_t first_row_ = 0;
    std::size_t end_row_ = std::numeric_limits<std::size_t>::max();
};

} // namespace vex::detail::sql
