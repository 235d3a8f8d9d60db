// Where one partition's rows find the vector's items. They read the partition's own share of the vector in
// place. Ghosts, which other devices hold, they read in a list of copies that each product fills first.
//
// In a graph, a few scattered columns take most of the entries. All the items that the rows use are then
// copied, the most popular first, so that those lie side by side in the caches nearest to the processor.
// That costs each product one more launch, and construction a sort of every row.
#pragma once

#include "sparse/bands.hpp"

#include <vector>

namespace vex::detail {

/// A column's local number is the place of its item, if the copies followed the own items.
struct column_map {
    std::size_t first_own = 0;
    std::size_t own = 0; ///< how many items are read in place
    bool is_by_popularity = false;
    buffer copied{};                             ///< the columns of the copies, grouped by their holder
    std::vector<std::size_t> copies_by_holder{}; ///< their numbers; empty if there are none

    /// If it goes by popularity, the place among the given entries of each that `rows` now has.
    buffer order{};
};

/// For each column, how often it occurs in a sample of the entries if it is popular, or else 0. Empty if no
/// few columns take a large share. Blocks.
buffer find_popular_columns(const workbench& bench, const lane_source& rows);

/// Gives the rows local columns. `columns` says how the vector is partitioned. With a `popularity`, which it
/// uses up, the columns of each row then ascend, so that the lanes of a band read items that lie close
/// together, step after step. Blocks.
column_map renumber_columns(const workbench& bench, lane_source& rows, const layout& columns,
                            std::size_t part, const buffer& popularity);

} // namespace vex::detail
