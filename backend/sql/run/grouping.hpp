// Folds numbers within groups of rows. All the numbers of a row travel as one record, so that one pass reads
// the columns.
#pragma once

#include "sql/values/relation.hpp"

namespace vex::detail::sql {

/// Longs or doubles, none of them NULL, and how to fold them.
struct folded_field {
    term items;
    standard_operator op;

    /// With these doubles, which add to the items, a sum of doubles is compensated.
    std::optional<term> remainders{};
};

struct group_totals {
    std::size_t groups;
    std::vector<folded_field> fields; ///< with an item for each group
};

/// The groups come in the order of their keys. Without keys there is one, even if no row counts.
group_totals fold_groups(const relation& rows, const std::vector<column>& keys,
                         const std::vector<folded_field>& fields);

/// For each row, the fold of those up to it that have its item of `run`, which are adjacent. All rows count.
std::vector<folded_field> fold_runs(const work_range& rows, const term& run,
                                    const std::vector<folded_field>& fields);

/// Device code for the value that changes no fold.
std::string neutral_text(const type_ref& type, standard_operator op);

} // namespace vex::detail::sql
