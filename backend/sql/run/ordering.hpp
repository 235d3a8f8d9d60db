// Keys of any kinds become a few unsigned words that compare as they do. So sorts and groups see plain
// numbers, and the same kernels serve all queries.
#pragma once

#include "sql/parse/syntax.hpp"
#include "sql/values/relation.hpp"

namespace vex::detail::sql {

struct sort_key {
    column items;
    sort_direction way{};
};

struct key_word {
    term items; ///< of type ulong
    std::uint64_t most;
};

/// One word that is equal where all the keys are, and ascends as they do. Only the rows that count have it.
key_word group_word(const relation& rows, const std::vector<column>& keys);

struct row_classes {
    untyped_vector firsts; ///< for each distinct key, in order, the first row that has it
    untyped_vector of_row; ///< the number of its key; 0 for a row that does not count
};

row_classes distinct_rows(const relation& rows, const std::vector<column>& keys);

/// 1 in each row whose keys differ from those of the row before, and 0 in the first.
untyped_vector run_starts(const work_range& rows, const std::vector<sort_key>& keys);

/// The indices of the rows that count, in order. Only the first `wanted` are sure to be there.
untyped_vector ordered_rows(relation rows, const std::vector<sort_key>& keys, std::size_t wanted);

} // namespace vex::detail::sql
