#include "sparse/tuning.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

// Measured on an H100 with the sparse rows of benchmarks/. Scattered items need more loads in flight.
constexpr unsigned listed_batch = 8;
constexpr unsigned diagonal_batch = 4;

// Measured on an H200 with R-MAT graphs. Beyond the last, sharing the cache gains more than a launch costs.
constexpr unsigned team_threads = 256;
constexpr std::size_t team_lanes_per_unit = 400;
constexpr std::size_t most_team_entries = std::size_t{32} << 20;

constexpr unsigned chunk_bands = 64;
constexpr std::size_t task_chunk_entries = 32 << 10;

} // namespace

bool are_even(const row_lengths& lengths) {
    // Pieces cost about two entries per row, and a launch or two.
    constexpr std::size_t launch_entries = 16 << 10;
    const std::size_t piece_cost = lengths.entries + lengths.entries / 8 + 2 * lengths.rows + launch_entries;
    return lengths.padded_entries <= piece_cost && lengths.longest <= longest_whole_row(lengths.entries);
}

// A row must be short beside all that one of a GPU's threads does.
std::size_t longest_whole_row(std::size_t entries) {
    constexpr std::size_t gpu_threads = 512 << 10;
    return std::max(2 * longest_piece(), entries / gpu_threads);
}

std::optional<std::size_t> team_piece(const backend::command_queue& queue, const row_lengths& lengths) {
    if (schedule_of(queue) == schedule::chunks || lengths.entries > most_team_entries) return std::nullopt;

    // One block takes the longest row, and must not end long after the others.
    const std::size_t longest_lane = std::max(2 * longest_piece(), lengths.entries / (16 << 10));
    if (lengths.longest > longest_lane * largest_team(queue)) return std::nullopt;

    const std::size_t lanes = team_lanes_per_unit * queue.device().traits().compute_units;
    return std::bit_floor(std::clamp<std::size_t>(lengths.entries / lanes, listed_batch, longest_piece()));
}

unsigned largest_team(const backend::command_queue& queue) {
    const tile_shape wanted = overrides_of(queue).forced_shape.value_or(tile_shape{.threads = team_threads});
    return std::bit_floor(narrowed(wanted, queue).threads);
}

std::uint64_t longest_serial_run() {
    return 256;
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

bool diagonals_pay(std::size_t diagonal_steps, std::size_t listed_steps, std::size_t value_bytes) {
    const std::size_t step_values = band_lanes * value_bytes;
    return diagonal_steps * (step_values + 2 * sizeof(std::uint32_t)) <
           listed_steps * (step_values + band_lanes * sizeof(std::uint32_t));
}

// A short vector stays in the caches anyway, and items must be read several times to be worth a copy.
bool may_have_popular_columns(const backend::command_queue& queue, std::size_t columns, std::size_t entries) {
    const std::size_t cached = queue.device().traits().is_host() ? 64 << 10 : 192 << 10;
    return columns >= cached && entries / 4 >= columns;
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
                              rows.kind == band_kind::listed ? listed_batch : diagonal_batch)};

    // A block shares an L1 cache. It grows while each compute unit still gets several, and registers suffice.
    const tile_budget sharing = budget_for(queue, tile_use::sharing_sparse_rows);
    if (rows.neighbours_share_items && step_bytes * listed_batch <= sharing.thread_bytes)
        wanted.threads = std::bit_floor(clamped(rows.rows / (sharing.blocks_per_unit * device.compute_units),
                                                budget.threads, std::max(budget.threads, sharing.threads)));
    return {order, narrowed(forced.value_or(wanted), queue), variant_of(queue)};
}

launch_plan plan_tasks(const backend::command_queue& queue, std::size_t weight) {
    const schedule order = schedule_of(queue);
    if (order != schedule::chunks) return {order, narrowed({.threads = 128}, queue), variant_of(queue)};
    return {.order = order,
            .shape = {},
            .variant = variant_of(queue),
            .chunk_items = round_up(task_chunk_entries / (weight + 1) + 1, band_lanes)};
}

} // namespace vex::detail
