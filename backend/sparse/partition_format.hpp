// How one device stores its rows of a sparse matrix: in the form that suits their lengths.
//
// Even rows go into bands as they come, and one launch multiplies them and stores the results.
//
// Uneven rows are cut into pieces of bounded length, and neighbouring pieces are sorted by length, so that
// the lanes of a band have equal work. The pieces' sums go to scratch. Adding up those of a row is again a
// sparse product, without values, which is cut in the same way, level upon level, until each row has one sum.
// So a product takes two launches, and one more for each factor of longest_piece() by which the longest row
// exceeds a piece.
//
// Where columns go by popularity, rows are sorted before they are cut. A piece of a long row then covers a
// narrow range of columns, and pieces of like ranges are put together, so they find their items in the cache.
//
// On a GPU those launches cost more than the work, unless the matrix is large. So there the pieces of a row
// are a team, which stays together within a block and adds up its own sums, and a product is one launch.
#pragma once

#include "sparse/column_map.hpp"

#include <vexil/compiled/sparse/sparse.hpp>

#include <vector>

namespace vex::detail {

struct partition_format {
    column_map columns{};
    std::vector<bands> levels{}; ///< their sums follow each other in scratch

    // Of each lane of the first level, as in a lane_source.
    buffer firsts{};
    buffer owners{};
    buffer team_sizes{};
    unsigned largest_team = 0; ///< the threads of a block; 0 if there are no teams

    // The first level's pieces, in the order of the rows. All are empty if the rows came as they were.
    buffer first_pieces{}; ///< of each row
    buffer lane_of_piece{};
    type_ref place_type{}; ///< of all these numbers
    buffer places{};       ///< of each row's sum in scratch; none for teams

    bool has_teams() const { return largest_team > 0; }
    bool splits_rows() const { return has_teams() || levels.size() > 1; }
};

/// What the choice of a format depends on, besides the rows.
struct format_setting {
    const layout& columns; ///< as the vector is partitioned
    std::size_t part;
    std::size_t entries;
    std::size_t value_bytes;
    long_rows splitting;
};

/// The bands have no entries yet. Blocks.
partition_format make_partition_format(const workbench& bench, lane_source rows,
                                       const format_setting& setting);

// These two give the format the pieces of uneven rows.

void cut_into_levels(const workbench& bench, const lane_source& rows, long_rows splitting,
                     partition_format& format);

void cut_into_teams(const workbench& bench, const lane_source& rows, std::size_t longest_piece,
                    partition_format& format);

} // namespace vex::detail
