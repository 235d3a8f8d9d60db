// How a sparse matrix is stored. Each device has its rows in the form that suits their lengths.
//
// Even rows go into bands as they come, and one launch multiplies them and stores the results.
//
// Uneven rows are cut into pieces of bounded length, and neighbouring pieces are sorted by length, so that
// the lanes of a band have equal work. The pieces' sums go to scratch. Adding up those of a row is again a
// sparse product, without values, which is cut in the same way, level upon level, until each row has one sum.
//
// Where columns go by popularity, rows are sorted before they are cut. A piece of a long row then covers a
// narrow range of columns, and pieces of like ranges are put together, so they find their items in the cache.
#pragma once

#include "algorithms/each/halo.hpp"
#include "sparse/bands.hpp"

#include <vector>

namespace vex::detail {

struct partition_format {
    std::size_t own_columns;
    bool is_by_popularity;       ///< as column_map.hpp describes
    std::vector<bands> levels{}; ///< their sums follow each other in scratch

    /// Where each row's sum is in scratch. Both are empty if the rows came as they were.
    type_ref place_type{};
    buffer places{};
};

partition_format make_partition_format(const host_rows& matrix, const layout& rows, std::size_t part,
                                       const column_map& columns, std::size_t value_bytes,
                                       long_rows splitting);

/// Gives the format the levels and places of uneven rows. If it goes by popularity, their columns ascend.
void cut_into_levels(const band_source& rows, long_rows splitting, partition_format& format);

struct sparse_matrix {
    type_ref entry;
    layout rows;                           ///< as the product is partitioned
    layout columns;                        ///< as the vector is
    std::vector<partition_format> parts{}; ///< those of other ranks are empty
    bool has_split_rows = false;
    halo copies{};
};

} // namespace vex::detail
