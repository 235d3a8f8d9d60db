// Keys of any kinds become a few unsigned words that compare as they do. So sorts and groups see plain
// numbers, and the same kernels serve all queries.
#pragma once

#include "sql/values/relation.hpp"

namespace vex::detail::sql {

struct sort_key {
    column items;
    bool descends = false;
    bool has_nulls_last = false;
};

struct key_word {
    term items; ///< of type ulong
    std::uint64_t most;
};

/// One word that is equal where all the keys are, and ascends as they do. Only the rows that count have it.
key_word group_word(const relation& rows, const std::vector<column>& keys);

/// The indices of the rows that count, in order. Only the first `wanted` are sure to be there.
untyped_vector ordered_rows(relation rows, const std::vector<sort_key>& keys, std::size_t wanted);

} // namespace vex::detail::sql
