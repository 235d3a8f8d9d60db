// Ranks that each read a share of a file find different ids. These give every rank all of them, ascending,
// and turn the columns' places among the rank's own ids into places among all.
#pragma once

#include "base/rank_group.hpp"
#include "files/numbering.hpp"

namespace vex::detail {

std::vector<std::uint64_t> unite_ids(std::vector<std::uint64_t> own, std::span<id_column> columns,
                                     rank_group& ranks, place file);
name_list unite_ids(name_list own, name_order order, std::span<id_column> columns, rank_group& ranks,
                    place file);

/// For two numerals that differ only in their leading zeros.
[[noreturn]] void refuse_two_spellings(std::string_view one, std::string_view other, place where);

} // namespace vex::detail
