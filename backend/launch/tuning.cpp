#include "launch/tuning.hpp"

#include <vexil/types.hpp>

#include <algorithm>
#include <bit>
#include <limits>

namespace vex::detail {
namespace {

// With fewer, a reduction spends its time on folding the block's totals.
constexpr std::size_t least_reduce_rows = 5;

// Below this many items per compute unit, the time of a scan is that of one tile.
constexpr std::size_t small_scan_items = 16 << 10;

// Measured on AMD EPYC cores under PoCL, at 2^26 items. The chunk and its prefetched successor fit the L2
// cache.
constexpr std::size_t chunk_bytes = std::size_t{128} << 10;

// A CPU's work is counted in bytes moved. Less than the first is done sooner than other threads hear of it.
constexpr std::size_t least_shared_work = std::size_t{192} << 10;
constexpr std::size_t least_chunk_work = std::size_t{24} << 10;
constexpr std::size_t work_of_call = 32;

unsigned odd_floor(unsigned value) {
    return (value - 1) | 1;
}

std::size_t shared_bytes_of(const tile_shape& shape, const workload& work, file_variant variant) {
    const std::size_t warp_scan = variant == file_variant::nvidia ? 0 : shape.threads;
    const std::size_t line_rows = work.keeps_whole_tile ? shape.rows : (shape.rows + 2) / 3;
    const std::size_t line = line_rows * shape.threads * shape.pack;
    const std::size_t folds =
        std::size_t{shape.threads} * shape.rows + warp_scan + shape.threads / warp_threads + 2;
    const bool may_take_turns = variant == file_variant::nvidia && work.written_item > 0; // see store_tile.cl
    return folds * work.accumulator + line * work.kept_item + (may_take_turns ? 16 * shape.threads : 0) + 256;
}

/// Returns nothing if even one warp with one item each does not fit.
std::optional<tile_shape> shrink_to_fit(tile_shape shape, const workload& work, const device_traits& device,
                                        file_variant variant) {
    // Leaves room for several blocks on each compute unit, where that is possible.
    constexpr std::size_t comfortable_bytes = std::size_t{46} << 10;
    const auto bytes = [&] { return shared_bytes_of(shape, work, variant); };

    while (shape.rows > 1 && bytes() > std::min(comfortable_bytes, device.shared_bytes))
        shape.rows = odd_floor(shape.rows - 1);
    while (shape.threads > warp_threads &&
           (bytes() > device.shared_bytes || shape.threads > most_threads(device)))
        shape.threads /= 2;
    while (shape.pack > 1 && bytes() > device.shared_bytes)
        shape.pack /= 2;
    if (bytes() > device.shared_bytes || shape.threads > most_threads(device)) return std::nullopt;
    return shape;
}

tile_use use_of(const device_traits& device, engine which, const workload& work, std::size_t size) {
    if (which != engine::scan) return which == engine::for_each ? tile_use::for_each : tile_use::reduce;
    if (size < small_scan_items * device.compute_units)
        return std::max(work.widest_item, work.read_item) > 4 ? tile_use::small_wide_scan
                                                              : tile_use::small_scan;
    if (work.keeps_whole_tile) return tile_use::selecting_scan;
    if (work.kept_item > 0) return work.widest_item > 8 ? tile_use::wide_scan : tile_use::compacting_scan;
    if (work.widest_item <= 2) return tile_use::narrow_scan;
    return work.widest_item == 16 ? tile_use::wide_scan : tile_use::scan;
}

// A fold that also stores has more to wait for in each row, so it takes one while each thread of the last
// block gets at most one total. A feed's rows would only wait for each other.
tile_shape fused_fold_tile(tile_shape shape, const workload& work, std::size_t size) {
    constexpr unsigned most_rows = 3;
    if (work.fed_pack != 0) shape.pack = 1;
    const unsigned usual_rows = work.fed_pack != 0 ? 1 : std::min(shape.rows, most_rows);
    shape.rows = 1;
    if (shape.tiles(size) > shape.threads) shape.rows = usual_rows;
    return shape;
}

tile_shape wanted_tile(const backend::command_queue& queue, engine which, const workload& work,
                       std::size_t size) {
    const device_traits& device = queue.device().traits();
    const tile_budget budget = budget_for(queue, use_of(device, which, work, size));

    // A pack fills a load or two. Folds of items over 16 bytes go in fours, so that few totals cross shared
    // memory.
    const bool is_wide_fold = which != engine::for_each && work.widest_item > 16;
    const bool widens_much = which == engine::reduce && work.widest_item == 16 && work.narrowest_item <= 4;
    const unsigned pack = is_wide_fold || widens_much
                              ? 4
                              : std::bit_floor(clamped(budget.pack_bytes / work.widest_item, 1, 16));

    // Rows are unrolled, so an expression that calls functions gets fewer.
    std::size_t rows =
        budget.thread_bytes / (pack * std::max<std::size_t>(work.held_item, 4)) / (1 + work.calls);
    if (which == engine::reduce && work.held_item <= 16) rows = std::max(rows, least_reduce_rows);
    tile_shape shape{budget.threads, odd_floor(clamped(rows, 1, 31)), pack};
    shape.prefetch_tiles =
        prefetch_tiles(budget, device, shape.items() * std::max<std::size_t>(work.read_item, 1));
    const bool is_fused = which == engine::reduce && (work.written_item > 0 || work.fed_pack != 0);
    return is_fused ? fused_fold_tile(shape, work, size) : shape;
}

tile_shape chunk_shape(const device_traits& device, const workload& work) {
    // A pack fills a cache line, or two if its items are single values: fewer steps then wait for the carry.
    const bool is_light = work.held_item == work.widest_item && work.calls == 0;
    const unsigned pack = work.fed_pack != 0
                              ? work.fed_pack
                              : std::bit_floor(is_light ? clamped(128 / work.widest_item, 1, 32)
                                                        : clamped(64 / work.widest_item, 1, 16));
    const std::size_t items =
        std::max<std::size_t>(chunk_bytes / std::max(work.read_item, work.widest_item), 256);
    return {1, std::bit_floor(clamped(items / pack, 2, 2048)), pack,
            static_cast<unsigned>(device.compute_units)};
}

/// A worker keeps the items of two chunks in shared memory: its own, and one that it folds for another.
tile_shape fitted_chunk(tile_shape shape, const workload& work, const device_traits& device) {
    if (work.fed_pack != 0) shape.pack = work.fed_pack;
    const std::size_t most_kept_bytes = std::min(chunk_bytes, device.shared_bytes / 3);
    while (shape.rows > 2 && shape.items() * work.kept_item > most_kept_bytes)
        shape.rows /= 2;
    return shape;
}

/// Gives every core equally many chunks, of at most `longest` items, unless one core had better do it all.
std::size_t even_chunk(const device_traits& device, const workload& work, std::size_t size,
                       std::size_t longest) {
    constexpr std::size_t granule = 64; // whole packs, and whole cache lines
    const std::size_t total = size * (1 + work.read_item + work.written_item + work_of_call * work.calls);
    const std::size_t cores =
        total < least_shared_work ? 1 : std::min(device.compute_units, total / least_chunk_work);
    const std::size_t chunks = round_up(divide_up(std::max<std::size_t>(size, 1), longest), cores);
    return std::min(round_up(divide_up(std::max<std::size_t>(size, 1), chunks), granule), longest);
}

} // namespace

const type_ref& index_type_for(const backend::command_queue& queue, std::size_t end) {
    const bool fits = end < std::numeric_limits<std::uint32_t>::max() && !overrides_of(queue).wide_counts;
    return fits ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
}

tile_shape narrowed(tile_shape shape, const backend::command_queue& queue) {
    shape.threads = clamped(std::bit_floor(most_threads(queue.device().traits())), 1, shape.threads);
    return shape;
}

file_variant variant_of(const backend::command_queue& queue) {
    return queue.device().traits().has_ptx() && !overrides_of(queue).portable ? file_variant::nvidia
                                                                              : file_variant::portable;
}

std::size_t usable_shared_bytes(const device_traits& device) {
    constexpr std::size_t static_limit = std::size_t{48} << 10;
    return device.is_host() ? device.shared_bytes : std::min(device.shared_bytes, static_limit);
}

bool outgrows_cache(const backend::command_queue& queue, std::size_t written_bytes) {
    return written_bytes > queue.device().traits().cache_bytes / 2 || overrides_of(queue).no_cache;
}

launch_plan plan_launch(const backend::command_queue& queue, engine which, const workload& work,
                        std::size_t size) {
    const device_traits& device = queue.device().traits();
    const overrides& forced = overrides_of(queue);
    const file_variant variant = variant_of(queue);
    schedule order = schedule_of(queue);

    if (order != schedule::chunks) {
        // The status board takes two bytes for each one of an accumulator, and polls them all.
        constexpr std::size_t widest_posted = 64;
        if (!forced.forced_schedule && work.accumulator > widest_posted) order = schedule::two_pass;

        tile_shape wanted =
            forced.forced_shape ? *forced.forced_shape : wanted_tile(queue, which, work, size);
        if (work.fed_pack != 0) wanted.pack = 1;
        const workload shared = which == engine::for_each ? workload{.accumulator = 0} : work;
        if (const auto shape = shrink_to_fit(wanted, shared, device, variant))
            return {order, *shape, variant};
    }
    const bool is_forced = forced.forced_shape && forced.forced_shape->threads == 1;
    const tile_shape wanted = is_forced ? *forced.forced_shape : chunk_shape(device, work);
    launch_plan plan{schedule::chunks, fitted_chunk(wanted, work, device), variant,
                     outgrows_cache(queue, size * work.written_item)};
    if (which != engine::scan)
        plan.chunk_items =
            is_forced ? plan.shape.items() : even_chunk(device, work, size, plan.shape.items());
    return plan;
}

} // namespace vex::detail
