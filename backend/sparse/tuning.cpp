#include "sparse/tuning.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

// Measured on an H100 with the sparse rows of benchmarks/. Scattered items need more loads in flight.
constexpr unsigned slice_threads = 128;
constexpr unsigned sharing_threads = 1024;
constexpr unsigned listed_batch = 8;
constexpr unsigned diagonal_batch = 4;
constexpr std::size_t batch_bytes = 128; // of entries and items, in each thread's registers

constexpr unsigned chunk_slices = 64;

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

launch_plan plan_slices(const backend::command_queue& queue, const slices& rows, std::size_t step_bytes) {
    const schedule order = schedule_of(queue);
    const std::optional<tile_shape>& forced = overrides_of(queue).forced_shape;
    if (order == schedule::chunks)
        return {order, {1, forced ? forced->rows : chunk_slices}, variant_of(queue)};

    const device_traits& device = queue.device().traits();
    tile_shape wanted{
        clamped(device.max_threads, 1, slice_threads),
        clamped(batch_bytes / step_bytes, 1, rows.kind == step_kind::listed ? listed_batch : diagonal_batch)};

    // A block shares an L1 cache. It grows while each compute unit still gets several, and registers suffice.
    if (rows.neighbours_share_items && device.has_ptx() && step_bytes * listed_batch <= batch_bytes)
        wanted.threads =
            std::bit_floor(clamped(rows.rows / (8 * device.compute_units), slice_threads, sharing_threads));
    return {order, forced.value_or(wanted), variant_of(queue)};
}

} // namespace vex::detail
