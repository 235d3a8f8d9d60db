#include "sparse/matrix.hpp"
#include "sparse/tuning.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace vex::detail {
namespace {

/// For each band, the first whose rows follow the same patterns. Empty unless columns keep their numbers.
std::vector<std::size_t> twin_bands(const host_rows& matrix, const column_map& columns) {
    const compressed_rows& source = matrix.source();
    if (!source.row_patterns || columns.size() != source.columns) return {};

    std::map<std::array<std::size_t, band_lanes>, std::size_t> seen;
    std::vector<std::size_t> twins;
    for (std::size_t first = 0; first < source.rows; first += band_lanes) {
        std::array<std::size_t, band_lanes> patterns{};
        for (std::size_t lane = 0; lane < band_lanes && first + lane < source.rows; ++lane)
            patterns[lane] = matrix.pattern_of(first + lane) + 1;
        twins.push_back(seen.try_emplace(patterns, twins.size()).first->second);
    }
    return twins;
}

} // namespace

partition_format make_partition_format(const host_rows& matrix, const layout& rows, std::size_t part,
                                       const column_map& columns, std::size_t value_bytes,
                                       long_rows splitting) {
    partition_format format{columns.own(), columns.is_by_popularity()};
    const std::size_t first_row = rows.offsets[part];
    const band_source given{rows.queues[part],
                            rows.part_size(part),
                            [&](std::size_t row) { return matrix.row(first_row + row); },
                            matrix.source().column_indices,
                            &columns,
                            columns.size(),
                            matrix.source().values,
                            value_bytes};
    if (given.rows == 0) return format;

    std::optional<sorted_rows> sorted;
    const band_source& source = format.is_by_popularity ? sorted.emplace(given).source() : given;
    const std::vector<std::size_t> widths = listed_widths(source);
    const row_lengths lengths{source.rows, matrix.entries_in(first_row, first_row + source.rows),
                              std::reduce(widths.begin(), widths.end()) * band_lanes,
                              std::ranges::max(widths)};

    if (!are_even(lengths))
        cut_into_levels(source, splitting, format);
    else if (auto diagonals = make_diagonal_bands(source, widths, twin_bands(matrix, columns)))
        format.levels.push_back(std::move(*diagonals));
    else
        format.levels.push_back(make_listed_bands(source, widths));
    return format;
}

} // namespace vex::detail
