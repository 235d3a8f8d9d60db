// Comparisons, three-valued logic and choices.
#pragma once

#include "sql/values/column.hpp"

namespace vex::detail::sql {

/// The symbol is one of `= <> < <= > >= is`.
column compare(const work_range& rows, std::string_view symbol, const column& a, const column& b);

/// Whether each item is one of the constants. It gives nothing unless a search suits their classes.
std::optional<column> search_among(const work_range& rows, const column& items,
                                   const std::vector<column>& constants);

column conjunction(const column& a, const column& b);
column disjunction(const column& a, const column& b);
column negation(const column& truth);

// Both give ints that are 0 or 1.
term is_true(const column& truth);
term is_present(const column& items);

/// Each row takes the value beside the first condition that is not zero, or else the last value.
column choose(const work_range& rows, const std::vector<term>& conditions, std::vector<column> values);

/// Each row takes the item of `source` at its place, or its own of `others` where the place is negative.
column chosen_from(const work_range& rows, const term& places, const column& source, const column& others);

/// The least or the greatest of each row's operands, which are of one class; or NULL if one of them is.
column extreme_of(const work_range& rows, standard_operator which, const std::vector<column>& operands);

/// Whether one column could hold the items of both, as it cannot text and numbers.
bool are_of_one_class(const column& a, const column& b);

/// Declines two columns that are not.
void require_same_class(const column& a, const column& b);

} // namespace vex::detail::sql
