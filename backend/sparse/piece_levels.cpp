#include "base/threads.hpp"
#include "sparse/matrix.hpp"
#include "sparse/tuning.hpp"

#include <algorithm>
#include <bit>
#include <tuple>

namespace vex::detail {
namespace {

/// A row that has more than one sum so far, or none.
struct open_row {
    std::size_t number;
    entry_range entries;
};

struct piece {
    entry_range entries;
    std::size_t number;         ///< in the order of the rows
    std::uint64_t likeness = 0; ///< pieces in which it is close read much the same items
};

/// Longest first within each window, so that the lanes of a band have equal work.
void sort_pieces(std::vector<piece>& pieces, std::size_t window) {
    in_parallel(pieces.size(), window, [&](std::size_t begin, std::size_t end) {
        std::ranges::sort(std::span(pieces).subspan(begin, end - begin), [](const piece& a, const piece& b) {
            return std::tie(b.entries.count, a.likeness, a.number) <
                   std::tie(a.entries.count, b.likeness, b.number);
        });
    });
}

/// Of ascending columns: roughly how far they spread, and then where they centre.
std::uint64_t likeness_of(const band_source& source, const entry_range& entries) {
    const std::uint64_t spread = source.column(entries, entries.count - 1) - source.column(entries, 0);
    return static_cast<std::uint64_t>(std::bit_width(spread)) << 32U |
           source.column(entries, entries.count / 2);
}

class level_maker {
public:
    /// The first piece is empty, and its sum serves all empty rows.
    level_maker(const band_source& rows, long_rows splitting)
        : splitting_(splitting), places_(rows.rows), pieces_(1) {
        for (std::size_t number = 0; number < rows.rows; ++number)
            if (const entry_range entries = rows.row(number); entries.count > 0)
                open_.push_back({number, entries});
    }

    bool is_done() const { return open_.empty(); }
    std::size_t sums() const { return sums_; }
    const std::vector<std::size_t>& places() const { return places_; }

    /// Where the sums of the last level are. They are the columns of the next.
    const std::size_t* positions() const { return positions_.data(); }

    /// Takes the columns and values of the open rows from `level`.
    bands next(band_source level, bool is_by_popularity) {
        cut_rows();
        for (piece& each : pieces_)
            if (is_by_popularity && each.entries.count >= shortest_matched_piece())
                each.likeness = likeness_of(level, each.entries);
        sort_pieces(pieces_, is_by_popularity ? pieces_.size() : sorting_window());

        level.rows = pieces_.size();
        level.row = [&](std::size_t ordinal) { return pieces_[ordinal].entries; };
        bands made = make_listed_bands(level, listed_widths(level));
        made.neighbours_share_items = is_by_popularity;
        place_sums();
        return made;
    }

private:
    /// Afterwards, the entries of an open row are its pieces.
    void cut_rows() {
        const std::size_t limit = longest_piece();
        for (auto& [number, entries] : open_) {
            const std::size_t longest = splitting_ == long_rows::split ? limit : entries.count;
            const std::size_t first_piece = pieces_.size();
            for (std::size_t done = 0; done < entries.count; done += longest)
                pieces_.push_back(
                    {{entries.first + done, std::min(longest, entries.count - done), entries.origin},
                     pieces_.size()});
            entries = {first_piece, pieces_.size() - first_piece};
        }
    }

    void place_sums() {
        positions_.resize(pieces_.size());
        for (std::size_t ordinal = 0; ordinal < pieces_.size(); ++ordinal)
            positions_[pieces_[ordinal].number] = sums_ + ordinal;
        if (sums_ == 0) std::ranges::fill(places_, positions_.front());
        for (const auto& [number, entries] : open_)
            places_[number] = positions_[entries.first];
        std::erase_if(open_, [](const open_row& row) { return row.entries.count == 1; });
        sums_ += pieces_.size();
        pieces_.clear();
    }

    long_rows splitting_;
    std::vector<open_row> open_;
    std::vector<std::size_t> places_; ///< of each row's latest sum
    std::vector<piece> pieces_;
    std::vector<std::size_t> positions_;
    std::size_t sums_ = 0;
};

} // namespace

void cut_into_levels(const band_source& rows, long_rows splitting, partition_format& format) {
    level_maker levels(rows, splitting);
    format.levels.push_back(levels.next(rows, format.is_by_popularity));
    while (!levels.is_done())
        format.levels.push_back(
            levels.next({rows.queue, 0, {}, levels.positions(), nullptr, levels.sums()}, false));

    format.place_type = index_type_for(rows.queue, levels.sums());
    format.places = upload_indices(rows.queue, *format.place_type, levels.places());
}

} // namespace vex::detail
