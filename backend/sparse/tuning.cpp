#include "sparse/tuning.hpp"

#include "sparse/slices.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <limits>

namespace vex::detail {

const type_ref& index_type_for(const backend::command_queue& queue, std::size_t end) {
    const bool fits = end < std::numeric_limits<std::uint32_t>::max() && !overrides_of(queue).wide_counts;
    return fits ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
}

bool are_even(const row_lengths& lengths) {
    // Pieces cost about two entries per row, and a launch or two.
    constexpr std::size_t launch_entries = 16 << 10;
    const std::size_t piece_cost = lengths.entries + lengths.entries / 8 + 2 * lengths.rows + launch_entries;

    // A row must be short beside all that one of a GPU's threads does.
    constexpr std::size_t gpu_threads = 512 << 10;
    const std::size_t longest_whole = std::max(2 * longest_piece(), lengths.entries / gpu_threads);
    return lengths.padded_entries <= piece_cost && lengths.longest <= longest_whole;
}

std::size_t longest_piece() {
    return 64;
}

std::size_t sorting_window() {
    return 8 << 10;
}

std::size_t most_diagonals(std::size_t longest_row) {
    return 4 * longest_row + slice_lanes;
}

bool diagonals_pay(std::size_t diagonal_steps, std::size_t listed_steps, std::size_t value_bytes) {
    const std::size_t step_values = slice_lanes * value_bytes;
    return diagonal_steps * (step_values + 2 * sizeof(std::uint32_t)) <
           listed_steps * (step_values + slice_lanes * sizeof(std::uint32_t));
}

// A short vector stays in the caches anyway, and items must be read several times to be worth a copy.
bool may_have_popular_columns(std::size_t columns, std::size_t entries) {
    return columns >= 64 << 10 && entries / 4 >= columns;
}

std::size_t sampling_stride(std::size_t entries) {
    return entries / (16 << 20) + 1;
}

// Chance alone seldom takes a column this far above the mean.
std::size_t popular_count(std::size_t columns, std::size_t samples) {
    return 2 * samples / columns + 4;
}

bool copying_pays(std::size_t popular_samples, std::size_t samples) {
    return popular_samples > samples / 3;
}

launch_plan plan_slices(const backend::command_queue& queue, std::size_t step_bytes) {
    const schedule order = schedule_of(queue);
    if (const auto forced = overrides_of(queue).forced_shape) {
        const unsigned threads = order == schedule::chunks ? 1 : forced->threads;
        return {order, {threads, forced->rows}, variant_of(queue)};
    }
    if (order == schedule::chunks) return {order, {1, 64}, variant_of(queue)};

    const auto threads = clamped(queue.device().traits().max_threads, 1, 128);
    return {order, {threads, clamped(128 / step_bytes, 1, 4)}, variant_of(queue)};
}

} // namespace vex::detail
