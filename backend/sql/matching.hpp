// Finds the pairs of rows whose keys are equal. The keys of a row become one number. If those of the right
// side are distinct and dense, a table maps them to their rows; otherwise they are sorted and searched.
#pragma once

#include "sql/relation.hpp"

namespace vex::detail::sql {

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
