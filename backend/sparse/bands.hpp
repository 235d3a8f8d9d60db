// The format that kernels read. A band is 32 adjacent rows, one to a lane, and is stored as a list of steps.
// A step has one entry for each lane, side by side, so that loads are wide and no lane talks to another.
// Lanes that have run out are padded, and padding is never multiplied.
//
// A step gives its columns in one of two ways, the same throughout a set of bands. It lists them; or, where
// rows repeat their neighbours' shape as in a stencil, it names a diagonal and the lanes that lie on it,
// which takes 8 bytes in place of 128.
#pragma once

#include "sparse/column_map.hpp"

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <span>

namespace vex::detail {

inline constexpr std::size_t band_lanes = 32;

enum class step_kind { listed, diagonal };

struct bands {
    step_kind kind;
    std::size_t rows;
    type_ref index; ///< of the numbers in `columns`
    buffer spans;   ///< for each band, its first step and the one beyond its last
    buffer columns;
    buffer entries;
    bool neighbours_share_items = false; ///< the rows were ordered to that end
};

/// Rows on their way into bands.
struct band_source {
    const backend::command_queue& queue;
    std::size_t rows;
    std::function<entry_range(std::size_t)> row;
    index_array columns;
    const column_map* renumbering; ///< null for none
    std::size_t column_end;        ///< after renumbering
    const void* values = nullptr;
    std::size_t value_bytes = 0; ///< 0 if the entries have columns alone

    std::size_t column(const entry_range& range, std::size_t k) const {
        const std::size_t given = range.origin + index_at(columns, range.first + k);
        return renumbering != nullptr ? renumbering->local(given) : given;
    }

    void copy_value(std::size_t entry, std::byte* to) const {
        const std::byte* from = static_cast<const std::byte*>(values) + entry * value_bytes;

        // Copies of a constant size need no call.
        if (value_bytes == sizeof(float))
            std::memcpy(to, from, sizeof(float));
        else if (value_bytes == sizeof(double))
            std::memcpy(to, from, sizeof(double));
        else
            std::copy_n(from, value_bytes, to);
    }
};

/// A copy of a partition's rows in which columns have their local numbers, and ascend. Where those numbers go
/// by popularity, the lanes of a band then read items that lie close together, step after step.
class sorted_rows {
public:
    /// The rows have their entries one after another, and there are fewer than 2^32 local columns.
    explicit sorted_rows(const band_source& given);

    const band_source& source() const { return source_; }

private:
    std::unique_ptr<std::uint32_t[]> columns_;
    std::unique_ptr<std::byte[]> values_;
    band_source source_;
};

/// The steps that each band needs if it lists its columns: as many as its longest row has entries.
std::vector<std::size_t> listed_widths(const band_source& source);

bands make_listed_bands(const band_source& source, const std::vector<std::size_t>& widths);

/// Returns nothing if that would take more memory than listing. A band shares the steps of its twin, which
/// is itself or an equal one before it; without `twins`, none share.
std::optional<bands> make_diagonal_bands(const band_source& source, const std::vector<std::size_t>& widths,
                                         std::span<const std::size_t> twins);

} // namespace vex::detail
