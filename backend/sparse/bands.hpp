// The format that kernels read. A band is 32 adjacent rows, one to a lane, and is stored as a list of steps.
// A step has one entry for each lane, side by side, so that loads are wide and no lane talks to another.
// Lanes that have run out are padded, and padding is never multiplied.
//
// A step gives its columns in one of two ways, the same throughout a set of bands. It lists them; or, where
// rows repeat their neighbours' shape as in a stencil, it names a diagonal and the lanes that lie on it,
// which takes 8 bytes in place of 128. Either way a lane's entries keep their order, so that new values find
// their places without a map.
#pragma once

#include "sparse/tasks.hpp"

namespace vex::detail {

inline constexpr std::size_t band_lanes = 32;

enum class band_kind { listed, diagonal };

/// Rows, or pieces of rows, on their way into the lanes of bands. The buffers hold the workbench's numbers.
struct lane_source {
    std::size_t lanes = 0;
    buffer firsts{}; ///< where each begins in `columns`
    buffer counts{};
    buffer columns{};
    std::size_t column_end = 0;
    bool follows_patterns = false; ///< lanes share their entries, whose columns count from the diagonal
    buffer owners{};               ///< the row of each piece; none for whole rows
    buffer team_sizes{};           ///< in 16 bits, where a row's pieces take its entries in turn
};

struct bands {
    band_kind kind;
    std::size_t rows;
    type_ref index; ///< of the numbers in `columns`
    buffer spans;   ///< for each band, its first step and the one beyond its last
    buffer columns;
    std::size_t steps;
    buffer entries{};
    buffer twins{};                      ///< if there are any: the band whose steps each band shares
    bool neighbours_share_items = false; ///< the rows were ordered to that end
};

/// The steps that a set of bands would take.
struct band_survey {
    std::size_t longest_lane; ///< at most 2^32 - 1
    std::size_t listed_steps;
    std::optional<std::size_t> diagonal_steps; ///< nothing if there are far too many, or none were sought

    // Those of each band, with room for their sum.
    buffer listed_widths;
    buffer diagonal_widths;
};

/// The code of kernels/device/build_bands.cl.
bound_recipe band_builder(const workbench& bench, std::size_t column_end);

/// Seeks diagonals only if no lane is longer than `longest_searched`. Blocks.
band_survey survey_bands(const workbench& bench, const lane_source& source, std::size_t longest_searched = 0);

/// The bands have no entries yet. It uses up the survey, and blocks.
bands make_bands(const workbench& bench, const lane_source& source, const band_survey& survey,
                 band_kind kind);

} // namespace vex::detail
