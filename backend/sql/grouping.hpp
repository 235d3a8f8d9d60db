// Folds numbers within groups of rows. All the numbers of a row travel as one record, so that one pass reads
// the columns: a reduction if there are no keys, a table if the keys take few values, and otherwise a sort.
#pragma once

#include "sql/ordering.hpp"

namespace vex::detail::sql {

/// Longs or doubles, none of them NULL, and how to fold them.
struct folded_field {
    term items;
    standard_operator op;
};

struct group_totals {
    std::size_t groups;
    std::vector<term> fields;
};

/// The groups come in the order of their keys. Without keys there is one, even if no row counts.
group_totals fold_groups(const relation& rows, const std::vector<column>& keys,
                         const std::vector<folded_field>& fields);

/// Device code for the value that changes no fold.
std::string neutral_text(const type_ref& type, standard_operator op);

} // namespace vex::detail::sql
