// Keys of any kinds become a few unsigned words that compare as they do. So sorts and tables see plain
// numbers, and the same kernels serve all queries.
#pragma once

#include "sql/relation.hpp"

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

/// The most significant first. There is at least one.
std::vector<key_word> key_words(const site& rows, const std::vector<sort_key>& keys);

struct sorted_rows {
    untyped_vector indices;
    untyped_vector first_word; ///< in that order
};

/// Sorts the rows that have these indices, and is stable. It uses their vector up.
sorted_rows sort_rows(const untyped_vector& indices, const std::vector<key_word>& words);

/// The indices of the rows that count, in order. Only the first `wanted` are sure to be there.
untyped_vector ordered_rows(relation rows, const std::vector<sort_key>& keys, std::size_t wanted);

} // namespace vex::detail::sql
