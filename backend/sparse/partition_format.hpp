// One device's rows, in the form that suits their lengths.
//
// Even rows go into slices as they come, and one launch multiplies them and stores the results.
//
// Uneven rows are cut into pieces of bounded length, and neighbouring pieces are sorted by length, so that
// the lanes of a slice have equal work. The pieces' sums go to scratch. Adding up those of a row is again a
// sparse product, without values, which is cut in the same way, level upon level, until each row has one sum.
//
// Where columns go by popularity, rows are sorted before they are cut. A piece of a long row then covers a
// narrow range of columns, and pieces of like ranges are put together, so they find their items in the cache.
#pragma once

#include "sparse/slices.hpp"

#include <vector>

namespace vex::detail {

struct partition_format {
    std::size_t own_columns;
    bool is_by_popularity;        ///< as column_map.hpp describes
    std::vector<slices> levels{}; ///< their sums follow each other in scratch

    /// Where each row's sum is in scratch. Both are empty if the rows came as they were.
    type_ref place_type{};
    buffer places{};
};

partition_format make_partition_format(const host_rows& matrix, const layout& rows, std::size_t part,
                                       const column_map& columns, std::size_t value_bytes,
                                       long_rows splitting);

} // namespace vex::detail
