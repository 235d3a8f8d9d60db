// The FROM and WHERE of a query. One table drives: it may come in stretches, and each other table joins it
// whole.
#pragma once

#include "sql/parse/plan.hpp"
#include "sql/run/evaluator.hpp"

namespace vex::detail::sql {

struct join_step {
    std::size_t source;
    bool is_left = false;
    bool joins_by_key = false;                         ///< one of the keys is that table's own
    std::vector<node_ref> filters{};                   ///< on that table alone
    std::vector<std::pair<node_ref, node_ref>> keys{}; ///< of the rows so far, and of that table
    std::vector<node_ref> equalities{};                ///< the conditions that gave the keys
    std::vector<node_ref> on{};                        ///< what else a pair must meet
    std::vector<node_ref> after{};                     ///< what the joined rows must meet
};

/// The first step is the driving table's: the largest from which equalities lead to all others.
std::vector<join_step> plan_joins(const query_plan& plan, const std::vector<std::size_t>& sizes);

/// There is a table for each step.
relation join_tables(const std::vector<join_step>& steps, std::vector<relation> tables, evaluator& evaluate);

struct row_pairs {
    untyped_vector left; ///< ascending
    untyped_vector right;

    /// If not, some keys did not fit in the number, and remain to be compared.
    bool is_exact = true;
};

enum class right_keys { may_repeat, distinct };

/// Each key is a column of the left side and one of the right.
row_pairs matching_rows(const relation& left, const relation& right,
                        const std::vector<std::pair<column, column>>& keys, right_keys repeats);

} // namespace vex::detail::sql
