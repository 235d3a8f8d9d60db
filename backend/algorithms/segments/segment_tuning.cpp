#include "algorithms/segments/segment_tuning.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

constexpr unsigned longest_strip = 31; // a thread's items have a bit each in one word

constexpr std::size_t short_segment_tiles = 16; // about where a walk back takes as long as a scan

// Measured on an H100, for equal segments. A round is one batch of a lane's loads.
constexpr unsigned team_threads = 256;
constexpr std::size_t lane_bytes = 32;
constexpr std::size_t rounds_of_few_segments = 16;
constexpr std::size_t most_rounds = 128; // which bounds the rounding

// As for the other engines' chunks.
constexpr std::size_t segment_chunk_bytes = std::size_t{128} << 10;

tile_shape wanted_tile(const backend::command_queue& queue, const workload& work) {
    const device_traits& device = queue.device().traits();
    tile_budget budget = budget_for(queue, tile_use::segments);
    const unsigned pack = std::bit_floor(clamped(16 / work.widest_item, 1, 8));

    // Rows are unrolled, so an expression that calls functions gets fewer.
    const std::size_t rows =
        budget.thread_bytes / (pack * std::max<std::size_t>(work.accumulator, 4)) / (1 + work.calls);
    tile_shape shape{budget.threads, (clamped(rows, 1, longest_strip) - 1) | 1, pack};

    // Shared memory is taken from the L1 cache, which the sources of edges need more, so their strips are
    // short. Eviction hints on those loads only slow them down.
    if (const tile_budget gathering = budget_for(queue, tile_use::gathering_segments);
        gathering.threads > 0 && work.reads_hot_front && work.calls == 0 && work.widest_item <= 8) {
        budget = gathering;
        shape = tile_of(budget);
    }
    shape.prefetch_tiles =
        prefetch_tiles(budget, device, shape.items() * std::max<std::size_t>(work.read_item, 1));
    return shape;
}

/// Returns nothing if even one warp with one item each does not fit.
std::optional<tile_shape> fitted_tile(tile_shape shape, const workload& work, const device_traits& device,
                                      file_variant variant) {
    const auto fits = [&] {
        const std::size_t warp_scan = variant == file_variant::nvidia ? 0 : shape.threads;
        const std::size_t folds = shape.items() + warp_scan + shape.threads / warp_threads + 1;
        const std::size_t flags = std::size_t{3} * shape.threads * sizeof(std::uint32_t);
        return folds * work.accumulator + flags <= device.shared_bytes &&
               shape.threads <= most_threads(device);
    };

    while (shape.threads > warp_threads && shape.threads > most_threads(device))
        shape.threads /= 2;
    while (shape.rows > 2 && (!fits() || shape.rows * shape.pack > longest_strip))
        shape.rows -= 2;
    while (shape.pack > 1 && (!fits() || shape.rows * shape.pack > longest_strip))
        shape.pack /= 2;
    while (shape.threads > warp_threads && !fits())
        shape.threads /= 2;
    return fits() ? std::optional(shape) : std::nullopt;
}

tile_shape chunk_shape(const workload& work) {
    const unsigned pack = std::bit_floor(clamped(64 / work.widest_item, 1, 16));
    const std::size_t items = segment_chunk_bytes / std::max(work.read_item, work.widest_item);
    return {1, std::bit_floor(clamped(items / pack, 128, 2048)), pack};
}

} // namespace

launch_plan plan_segments(const backend::command_queue& queue, const workload& work) {
    const device_traits& device = queue.device().traits();
    const overrides& forced = overrides_of(queue);
    const file_variant variant = variant_of(queue);

    if (const schedule order = schedule_of(queue); order != schedule::chunks) {
        const tile_shape wanted = forced.forced_shape.value_or(wanted_tile(queue, work));
        if (const auto shape = fitted_tile(wanted, work, device, variant)) return {order, *shape, variant};
    }
    const bool is_forced = forced.forced_shape && forced.forced_shape->threads == 1;
    return {schedule::chunks, is_forced ? *forced.forced_shape : chunk_shape(work), variant};
}

// A pack for each warp: with the tuned shapes that is a cache line, and a small part of any tile.
std::size_t segment_alignment(const tile_shape& shape) {
    return std::size_t{shape.pack} * std::bit_floor(std::max(shape.threads / warp_threads, 1U));
}

std::size_t segment_steps(const tile_shape& shape) {
    return shape.threads == 1 ? shape.items() : shape.items() - segment_alignment(shape);
}

std::size_t longest_short_segment(const tile_shape& shape) {
    return short_segment_tiles * segment_steps(shape);
}

std::optional<equal_segments_plan> plan_equal_segments(const work_range& where, std::size_t length,
                                                       const workload& work, bool commutes) {
    const device_traits& device = where.queue.device().traits();
    const schedule order = schedule_of(where.queue);
    const auto& forced = overrides_of(where.queue).forced_shape;
    tile_shape shape = narrowed({forced ? forced->threads : team_threads}, where.queue);
    if (order == schedule::chunks || shape.threads < warp_threads ||
        shape.threads * work.accumulator > usable_shared_bytes(device))
        return std::nullopt;

    shape.pack = std::bit_floor(clamped(16 / work.widest_item, 1, 8));
    if (length % shape.pack != 0) shape.pack = 1;
    shape.rows = clamped(lane_bytes / (shape.pack * work.accumulator) / (1 + work.calls), 1, 8);

    // Lanes that must keep the order take adjacent packs, which is fast only if they load them all at once.
    const std::size_t batches = divide_up(length / shape.pack, shape.rows);
    const std::size_t rounds = divide_up(batches, shape.threads);
    const bool fill_device = where.size / length >= 2 * device.compute_units;
    if (rounds > (!commutes ? 1 : fill_device ? most_rounds : rounds_of_few_segments)) return std::nullopt;
    const std::size_t lanes = std::min<std::size_t>(batches, shape.threads);
    return equal_segments_plan{{order, shape, variant_of(where.queue)},
                               static_cast<std::uint32_t>(std::bit_width(lanes - 1))};
}

} // namespace vex::detail
