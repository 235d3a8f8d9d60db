#include "sparse/bands.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "sparse/tuning.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <atomic>
#include <limits>
#include <numeric>

namespace vex::detail {
namespace {

constexpr std::size_t band_grain = host_grain / band_lanes;
constexpr std::size_t no_column = ~std::size_t{0};

std::size_t live_lanes(const band_source& source, std::size_t band) {
    return std::min(band_lanes, source.rows - band * band_lanes);
}

struct diagonal_step {
    std::size_t offset; ///< of the column from the row; it may wrap around
    std::uint32_t lanes;
};

/// The arrays of a set of bands, while they are filled on the host.
class band_arrays {
public:
    band_arrays(const band_source& source, step_kind kind, const std::vector<std::size_t>& widths,
                std::span<const std::size_t> twins = {})
        : source_(source), kind_(kind), index_(index_type_for(source.queue, source.column_end)),
          spans_(2 * widths.size()), steps_(place_bands(widths, twins)),
          columns_(*index_, steps_ * (kind == step_kind::listed ? band_lanes : 2)),
          entries_(std::make_unique_for_overwrite<std::byte[]>(steps_ * step_bytes())) {}

    /// Pads all of the band's entries, and returns its first step.
    std::size_t open(std::size_t band) {
        const std::size_t first = spans_[2 * band];
        std::fill_n(entries_.get() + first * step_bytes(), (spans_[2 * band + 1] - first) * step_bytes(),
                    std::byte{});
        return first;
    }

    void set_column(std::size_t step, std::size_t lane, std::size_t column) {
        columns_.set(step * band_lanes + lane, column);
    }

    void set_diagonal(std::size_t step, const diagonal_step& diagonal) {
        columns_.set(2 * step, diagonal.offset);
        columns_.set(2 * step + 1, diagonal.lanes);
    }

    void set_entry(std::size_t step, std::size_t lane, std::size_t entry) {
        source_.copy_value(entry, entries_.get() + (step * band_lanes + lane) * source_.value_bytes);
    }

    bands upload() const {
        const backend::command_queue& queue = source_.queue;
        return {kind_,
                source_.rows,
                index_,
                {queue, spans_.size() * sizeof(std::uint32_t), spans_.data()},
                columns_.upload(queue),
                {queue, steps_ * step_bytes(), entries_.get()}};
    }

private:
    std::size_t step_bytes() const { return band_lanes * source_.value_bytes; }

    std::size_t place_bands(const std::vector<std::size_t>& widths, std::span<const std::size_t> twins) {
        std::size_t steps = 0;
        for (std::size_t band = 0; band < widths.size(); ++band) {
            const std::size_t twin = twins.empty() ? band : twins[band];
            if (twin == band) {
                spans_[2 * band] = static_cast<std::uint32_t>(steps);
                spans_[2 * band + 1] = static_cast<std::uint32_t>(steps += widths[band]);
            } else {
                std::copy_n(&spans_[2 * twin], 2, &spans_[2 * band]);
            }
        }
        if (steps > std::numeric_limits<std::int32_t>::max())
            throw error(formatted(
                "sparse matrix: one device would store {} entries, and the limit is 2^36; use more devices",
                steps * band_lanes));
        return steps;
    }

    const band_source& source_;
    step_kind kind_;
    type_ref index_;
    std::vector<std::uint32_t> spans_;
    std::size_t steps_;
    index_list columns_;
    std::unique_ptr<std::byte[]> entries_;
};

/// Deals a band's entries out to diagonals, and calls `put(step, lane, entry)` for each. Gives up, and
/// returns false, once there are more than `limit`.
template <class Put>
bool find_diagonals(const band_source& source, std::size_t band, std::size_t limit,
                    std::vector<diagonal_step>& steps, Put put) {
    steps.clear();
    for (std::size_t lane = 0; lane < live_lanes(source, band); ++lane) {
        const std::size_t row = band * band_lanes + lane;
        const entry_range range = source.row(row);
        const std::uint32_t bit = std::uint32_t{1} << lane;
        std::size_t step = 0;
        for (std::size_t k = 0; k < range.count; ++k, ++step) {
            const std::size_t offset = source.column(range, k) - row;
            const auto fits = [&](const diagonal_step& each) {
                return each.offset == offset && (each.lanes & bit) == 0;
            };
            if (step >= steps.size() || !fits(steps[step]))
                step = static_cast<std::size_t>(std::ranges::find_if(steps, fits) - steps.begin());
            if (step == limit) return false;
            if (step == steps.size()) steps.push_back({offset, 0});
            steps[step].lanes |= bit;
            put(step, lane, range.first + k);
        }
    }
    return true;
}

} // namespace

std::vector<std::size_t> listed_widths(const band_source& source) {
    std::vector<std::size_t> widths(divide_up(source.rows, band_lanes));
    in_parallel(source.rows, host_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t row = begin; row < end; ++row)
            widths[row / band_lanes] = std::max(widths[row / band_lanes], source.row(row).count);
    });
    return widths;
}

bands make_listed_bands(const band_source& source, const std::vector<std::size_t>& widths) {
    band_arrays arrays(source, step_kind::listed, widths);
    in_parallel(widths.size(), band_grain, [&](std::size_t begin, std::size_t end) {
        for (std::size_t band = begin; band < end; ++band) {
            const std::size_t first = arrays.open(band);
            for (std::size_t lane = 0; lane < band_lanes; ++lane) {
                const entry_range range =
                    lane < live_lanes(source, band) ? source.row(band * band_lanes + lane) : entry_range{};
                for (std::size_t k = 0; k < range.count; ++k) {
                    arrays.set_column(first + k, lane, source.column(range, k));
                    arrays.set_entry(first + k, lane, range.first + k);
                }
                for (std::size_t k = range.count; k < widths[band]; ++k)
                    arrays.set_column(first + k, lane, no_column);
            }
        }
    });
    return arrays.upload();
}

std::optional<bands> make_diagonal_bands(const band_source& source, const std::vector<std::size_t>& widths,
                                         std::span<const std::size_t> twins) {
    const auto for_each_stored_band = [&](auto visit) {
        in_parallel(widths.size(), band_grain, [&](std::size_t begin, std::size_t end) {
            std::vector<diagonal_step> steps;
            for (std::size_t band = begin; band < end; ++band)
                if (twins.empty() || twins[band] == band) visit(band, steps);
        });
    };

    const std::size_t listed_steps = std::reduce(widths.begin(), widths.end());
    std::vector<std::size_t> diagonals(widths.size());
    std::atomic<bool> is_hopeless = false;
    for_each_stored_band([&](std::size_t band, std::vector<diagonal_step>& steps) {
        if (is_hopeless) return;
        if (!find_diagonals(source, band, most_diagonals(widths[band]), steps, [](auto...) {}))
            is_hopeless = true;
        diagonals[band] = steps.size();
    });
    if (is_hopeless) return std::nullopt;

    std::size_t diagonal_steps = 0;
    for (std::size_t band = 0; band < widths.size(); ++band)
        diagonal_steps += diagonals[twins.empty() ? band : twins[band]];
    if (!diagonals_pay(diagonal_steps, listed_steps, source.value_bytes)) return std::nullopt;

    band_arrays arrays(source, step_kind::diagonal, diagonals, twins);
    for_each_stored_band([&](std::size_t band, std::vector<diagonal_step>& steps) {
        const std::size_t first = arrays.open(band);
        find_diagonals(source, band, diagonals[band], steps,
                       [&](std::size_t step, std::size_t lane, std::size_t entry) {
                           arrays.set_entry(first + step, lane, entry);
                       });
        for (std::size_t step = 0; step < steps.size(); ++step)
            arrays.set_diagonal(first + step, steps[step]);
    });
    return arrays.upload();
}

} // namespace vex::detail
