#include "sparse/partition_format.hpp"

#include "sparse/tuning.hpp"

namespace vex::detail {

partition_format make_partition_format(const workbench& bench, lane_source rows,
                                       const format_setting& setting) {
    partition_format format;
    if (rows.lanes == 0) return format;

    const auto survey_rows = [&] { return survey_bands(bench, rows, longest_whole_row(setting.entries)); };
    band_survey survey = survey_rows();
    const row_lengths lengths{rows.lanes, setting.entries, survey.listed_steps * band_lanes,
                              survey.longest_lane};
    const auto suits_diagonals = [&] {
        return are_even(lengths) && survey.diagonal_steps &&
               diagonals_pay(*survey.diagonal_steps, survey.listed_steps, setting.value_bytes);
    };

    const buffer popularity = suits_diagonals() ? buffer() : find_popular_columns(bench, rows);
    format.columns = renumber_columns(bench, rows, setting.columns, setting.part, popularity);

    if (are_even(lengths)) {
        if (suits_diagonals() && setting.columns.parts() > 1) survey = survey_rows(); // ghosts have moved
        format.levels.push_back(
            make_bands(bench, rows, survey, suits_diagonals() ? band_kind::diagonal : band_kind::listed));
        format.firsts = rows.firsts;
    } else if (const auto piece =
                   setting.splitting == long_rows::split ? team_piece(bench.queue, lengths) : std::nullopt) {
        cut_into_teams(bench, rows, *piece, format);
    } else {
        cut_into_levels(bench, rows, setting.splitting, format);
    }
    return format;
}

} // namespace vex::detail
