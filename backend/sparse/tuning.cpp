#include "sparse/tuning.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

// Measured on an H100 with the sparse rows of benchmarks/. Scattered items need more loads in flight.
constexpr unsigned listed_batch = 8;
constexpr unsigned diagonal_batch = 4;

constexpr unsigned chunk_bands = 64;

} // namespace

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

std::size_t shortest_matched_piece() {
    return 8;
}

std::size_t sorting_window() {
    return 8 << 10;
}

std::size_t most_diagonals(std::size_t longest_row) {
    return 4 * longest_row + band_lanes;
}

bool diagonals_pay(std::size_t diagonal_steps, std::size_t listed_steps, std::size_t value_bytes) {
    const std::size_t step_values = band_lanes * value_bytes;
    return diagonal_steps * (step_values + 2 * sizeof(std::uint32_t)) <
           listed_steps * (step_values + band_lanes * sizeof(std::uint32_t));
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

launch_plan plan_bands(const backend::command_queue& queue, const bands& rows, std::size_t step_bytes) {
    const schedule order = schedule_of(queue);
    const std::optional<tile_shape>& forced = overrides_of(queue).forced_shape;
    if (order == schedule::chunks)
        return {order, {1, forced ? forced->rows : chunk_bands}, variant_of(queue)};

    const device_traits& device = queue.device().traits();
    const tile_budget budget = budget_for(queue, tile_use::sparse_rows);
    tile_shape wanted{budget.threads,
                      clamped(budget.thread_bytes / step_bytes, 1,
                              rows.kind == step_kind::listed ? listed_batch : diagonal_batch)};

    // A block shares an L1 cache. It grows while each compute unit still gets several, and registers suffice.
    const tile_budget sharing = budget_for(queue, tile_use::sharing_sparse_rows);
    if (rows.neighbours_share_items && step_bytes * listed_batch <= sharing.thread_bytes)
        wanted.threads = std::bit_floor(clamped(rows.rows / (sharing.blocks_per_unit * device.compute_units),
                                                budget.threads, std::max(budget.threads, sharing.threads)));
    return {order, narrowed(forced.value_or(wanted), queue), variant_of(queue)};
}

} // namespace vex::detail
