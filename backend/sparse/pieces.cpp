#include "sparse/partition_format.hpp"
#include "sparse/tuning.hpp"

#include <limits>

namespace vex::detail {
namespace {

constexpr std::size_t unbounded = std::numeric_limits<std::size_t>::max();

/// Rows cut into pieces, by kernels/device/cut_rows.cl.
class cut_rows {
public:
    /// A `largest_team` of 0 makes no teams.
    cut_rows(const workbench& bench, const lane_source& rows, std::size_t longest_piece,
             std::uint32_t largest_team = 0)
        : bench_(bench), rows_(rows), code_(bench.program("device/cut_rows.cl")),
          has_teams_(largest_team > 0), first_pieces_(bench.numbers(rows.lanes + 1)) {
        cut_.add(rows.lanes).add(rows.firsts).add(rows.counts);
        cut_.add(longest_piece).add(largest_team).add(first_pieces_);
        bench.run(code_, "count_pieces", rows.lanes, 1, cut_);
        pieces_ = bench.sum_up(first_pieces_);
    }

    std::size_t pieces() const { return pieces_; }
    void add_empty_piece() { ++pieces_; }

    /// Gives each piece a lane: by length within each window, or, if the columns ascend, by likeness too.
    lane_source line_up(std::size_t earlier_sums, std::size_t window, const buffer& ascending = {}) {
        const buffer owners = bench_.numbers(pieces_);
        const buffer keys = bench_.keys(pieces_);
        argument_list ranking = argument_list(cut_).add(pieces_).add(window).add(ascending);
        bench_.run(code_, "rank_pieces", pieces_, 8,
                   ranking.add(shortest_matched_piece()).add(owners).add(keys));

        lane_source lanes = rows_;
        lanes.lanes = pieces_;
        for (buffer* each : {&sum_of_piece_, &lanes.firsts, &lanes.counts, &lanes.owners})
            *each = bench_.numbers(pieces_);
        if (has_teams_) lanes.team_sizes = {bench_.queue, pieces_ * sizeof(std::uint16_t)};
        argument_list seating = argument_list(cut_).add(pieces_).add(earlier_sums).add(bench_.sort(keys));
        seating.add(owners).add(sum_of_piece_).add(lanes.firsts).add(lanes.counts).add(lanes.owners);
        bench_.run(code_, "seat_pieces", pieces_, 8, seating.add(lanes.team_sizes));
        return lanes;
    }

    /// Makes the lanes the format's first level.
    void begin(partition_format& format, const lane_source& lanes) const {
        add_level(format, lanes);
        format.levels.front().neighbours_share_items = format.columns.is_by_popularity;
        format.firsts = lanes.firsts;
        format.owners = lanes.owners;
        format.team_sizes = lanes.team_sizes;
        format.first_pieces = first_pieces_;
        format.lane_of_piece = sum_of_piece_;
        format.place_type = bench_.number;
    }

    void add_level(partition_format& format, const lane_source& lanes) const {
        format.levels.push_back(make_bands(bench_, lanes, survey_bands(bench_, lanes), band_kind::listed));
    }

    /// Notes where each row's latest sum is, and returns the rows of sums that are still to be added up.
    lane_source place_sums(std::size_t earlier_sums, const buffer& places) const {
        const buffer counts = bench_.numbers(rows_.lanes);
        argument_list arguments = argument_list().add(rows_.lanes).add(std::uint32_t{earlier_sums == 0});
        bench_.run(code_, "place_sums", rows_.lanes, 1,
                   arguments.add(first_pieces_).add(sum_of_piece_).add(places).add(counts));
        return {rows_.lanes, first_pieces_, counts, sum_of_piece_, earlier_sums + pieces_};
    }

private:
    const workbench& bench_;
    lane_source rows_;
    bound_recipe code_;
    bool has_teams_;
    argument_list cut_;
    buffer first_pieces_;
    buffer sum_of_piece_;
    std::size_t pieces_;
};

} // namespace

void cut_into_levels(const workbench& bench, const lane_source& rows, long_rows splitting,
                     partition_format& format) {
    cut_rows first(bench, rows, splitting == long_rows::split ? longest_piece() : unbounded);
    first.add_empty_piece();
    first.begin(format, first.line_up(0, sorting_window(),
                                      format.columns.is_by_popularity ? rows.columns : buffer()));
    format.places = bench.numbers(rows.lanes);

    for (lane_source open = first.place_sums(0, format.places);;) {
        cut_rows level(bench, open, longest_piece());
        if (level.pieces() == 0) return;
        level.add_level(format, level.line_up(open.column_end, sorting_window()));
        open = level.place_sums(open.column_end, format.places);
    }
}

void cut_into_teams(const workbench& bench, const lane_source& rows, std::size_t longest_piece,
                    partition_format& format) {
    format.largest_team = largest_team(bench.queue);
    cut_rows teams(bench, rows, longest_piece, format.largest_team);
    teams.begin(format, teams.line_up(0, unbounded));
}

} // namespace vex::detail
