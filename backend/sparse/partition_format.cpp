#include "sparse/partition_format.hpp"

#include "sparse/in_parallel.hpp"
#include "sparse/tuning.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>

namespace vex::detail {
namespace {

/// For each slice, the first whose rows follow the same patterns. Empty unless columns keep their numbers.
std::vector<std::size_t> twin_slices(const host_rows& matrix, const column_map& columns) {
    const compressed_rows& source = matrix.source();
    if (!source.row_patterns || columns.size() != source.columns) return {};

    std::map<std::array<std::size_t, slice_lanes>, std::size_t> seen;
    std::vector<std::size_t> twins;
    for (std::size_t first = 0; first < source.rows; first += slice_lanes) {
        std::array<std::size_t, slice_lanes> patterns{};
        for (std::size_t lane = 0; lane < slice_lanes && first + lane < source.rows; ++lane)
            patterns[lane] = matrix.pattern_of(first + lane) + 1;
        twins.push_back(seen.try_emplace(patterns, twins.size()).first->second);
    }
    return twins;
}

/// A row that has more than one sum so far, or none.
struct open_row {
    std::size_t number;
    entry_range entries;
};

/// The order in which pieces go into slices: longest first within each window, so that they stay near their
/// neighbours, which tend to read the same items.
std::vector<std::size_t> order_by_length(const std::vector<entry_range>& pieces) {
    std::vector<std::size_t> order(pieces.size());
    in_parallel(pieces.size(), sorting_window(), [&](std::size_t begin, std::size_t end) {
        const std::span window(&order[begin], end - begin);
        std::iota(window.begin(), window.end(), begin);
        std::stable_sort(window.begin(), window.end(),
                         [&](std::size_t a, std::size_t b) { return pieces[a].count > pieces[b].count; });
    });
    return order;
}

class piece_levels {
public:
    /// The first piece is empty, and its sum serves all empty rows.
    piece_levels(const slice_source& source, long_rows splitting)
        : source_(source), splitting_(splitting), places_(source.rows), pieces_(1) {
        for (std::size_t number = 0; number < source.rows; ++number)
            if (const entry_range entries = source.row(number); entries.count > 0)
                open_.push_back({number, entries});
    }

    void add_to(partition_format& format) {
        do
            format.levels.push_back(next_level());
        while (!open_.empty());
        format.place_type = index_type_for(source_.queue, sums_);
        format.places = upload_indices(source_.queue, *format.place_type, places_);
    }

private:
    /// Afterwards, the entries of an open row are its pieces.
    void cut_rows() {
        for (auto& [number, entries] : open_) {
            const std::size_t longest = splitting_ == long_rows::split ? longest_piece() : entries.count;
            const std::size_t first_piece = pieces_.size();
            for (std::size_t done = 0; done < entries.count; done += longest)
                pieces_.push_back(
                    {entries.first + done, std::min(longest, entries.count - done), entries.origin});
            entries = {first_piece, pieces_.size() - first_piece};
        }
    }

    slices next_level() {
        const bool is_first = sums_ == 0;
        cut_rows();
        const std::vector<std::size_t> order = order_by_length(pieces_);
        const auto piece = [&](std::size_t rank) { return pieces_[order[rank]]; };
        slice_source level =
            is_first ? source_ : slice_source{source_.queue, 0, {}, positions_.data(), nullptr, sums_};
        level.rows = order.size();
        level.row = piece;
        slices made = make_listed_slices(level, listed_widths(level));

        positions_.resize(order.size());
        for (std::size_t rank = 0; rank < order.size(); ++rank)
            positions_[order[rank]] = sums_ + rank;
        if (is_first) std::ranges::fill(places_, positions_.front());
        for (const auto& [number, entries] : open_)
            places_[number] = positions_[entries.first];
        std::erase_if(open_, [](const open_row& row) { return row.entries.count == 1; });
        sums_ += order.size();
        pieces_.clear();
        return made;
    }

    const slice_source& source_;
    long_rows splitting_;
    std::vector<open_row> open_;
    std::vector<std::size_t> places_;    ///< of each row's sum
    std::vector<entry_range> pieces_;    ///< of the level that is being made
    std::vector<std::size_t> positions_; ///< of the sum of each piece of the level before
    std::size_t sums_ = 0;
};

} // namespace

partition_format make_partition_format(const host_rows& matrix, const layout& rows, std::size_t part,
                                       const column_map& columns, std::size_t value_bytes,
                                       long_rows splitting) {
    partition_format format{columns.own()};
    const std::size_t first_row = rows.offsets[part];
    const slice_source source{rows.queues[part],
                              rows.part_size(part),
                              [&](std::size_t row) { return matrix.row(first_row + row); },
                              matrix.source().column_indices,
                              &columns,
                              columns.size(),
                              matrix.source().values,
                              value_bytes};
    if (source.rows == 0) return format;

    const std::vector<std::size_t> widths = listed_widths(source);
    row_lengths lengths{source.rows, 0, std::reduce(widths.begin(), widths.end()) * slice_lanes,
                        std::ranges::max(widths)};
    for (std::size_t row = first_row; row < first_row + source.rows; ++row)
        lengths.entries += matrix.row(row).count;

    if (!are_even(lengths))
        piece_levels(source, splitting).add_to(format);
    else if (auto diagonals = make_diagonal_slices(source, widths, twin_slices(matrix, columns)))
        format.levels.push_back(std::move(*diagonals));
    else
        format.levels.push_back(make_listed_slices(source, widths));
    return format;
}

} // namespace vex::detail
