#include "algorithms/order/sort_tuning.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

// Measured on an H100 with the rows of benchmarks/, at 2^28 items; the small ones at 2^16 and 2^20. Sizes are
// in items per compute unit.
constexpr std::size_t small_items = 16 << 10;
constexpr std::size_t tiny_items = 4 << 10;
constexpr std::size_t digit_count_copies = 4;
constexpr std::size_t sector_bytes = 32;
constexpr unsigned tie_threads = 128;
constexpr std::size_t tie_thread_bytes = 128;
constexpr unsigned most_tie_rows = 8;
constexpr std::size_t merge_thread_bytes = 140;

// Whole inputs that fill a tile or two of the merge engine.
constexpr std::size_t tiny_sort_items = 2048;
constexpr std::size_t tiny_sort_record_bytes = 32;

// Measured on an H100, at 2^10 to 2^24 items. So few items are "brief": their time is that of one block, so
// each thread gets few. Sizes are again per compute unit.
constexpr std::size_t brief_items = 1 << 10;
constexpr unsigned brief_threads = 512;
constexpr unsigned brief_rows = 5;
constexpr unsigned lone_threads = 512;
constexpr unsigned lone_rows = 3;
constexpr std::size_t counted_items = 352;
constexpr std::size_t most_counted_runs = 48;
constexpr unsigned counting_threads = 256;
constexpr unsigned counting_pack = 4;
constexpr std::size_t most_self_splitting_tiles = 1024;
constexpr unsigned most_split_lanes = 32;
constexpr unsigned split_ways = 4;
constexpr unsigned segment_threads = 512;
constexpr std::size_t most_idle_threads = 16 << 10;
constexpr std::size_t search_pivots = 1000; // a power of two would put a warp's probes in one bank
constexpr std::size_t few_needles = 2 << 10;
constexpr unsigned few_needles_threads = 256;

// Safe on any GPU; not measured.
constexpr std::size_t fewest_radix_rows = 8;
constexpr std::size_t record_bytes_per_count_byte = 8; // which keeps a tile's counts under 15% of it
constexpr std::size_t shortest_tile_of_a_segment = 64; // which gives each thread of a warp two items

// Measured on AMD EPYC cores under PoCL, at 2^24 items.
constexpr std::size_t radix_chunk_bytes = std::size_t{384} << 10;
constexpr std::size_t shortest_radix_chunk = 8192;
constexpr std::size_t merge_chunk_bytes = std::size_t{64} << 10;
constexpr std::size_t shortest_chunk_of_a_segment = 16;
constexpr std::size_t most_self_splitting_chunks = 16;
constexpr std::size_t cache_line_bytes = 64;

unsigned narrow(std::size_t count) {
    return static_cast<unsigned>(count);
}

/// What a plan starts from: the device, the queue's schedule, and any shape that is forced on it.
struct setting {
    explicit setting(const work_range& where)
        : queue(where.queue), device(where.queue.device().traits()),
          forced(overrides_of(where.queue).forced_shape), order(schedule_of(where.queue)),
          variant(variant_of(where.queue)), size(where.size) {}

    bool has_fewer(std::size_t items_per_unit) const { return size < items_per_unit * device.compute_units; }
    unsigned threads(std::size_t wanted) const { return narrow(std::min(wanted, most_threads(device))); }

    /// The most items, up to `wanted`, that fit shared memory beside `other_bytes`.
    unsigned fitting(std::size_t wanted, std::size_t item_bytes, std::size_t other_bytes = 0) const {
        const std::size_t bytes = usable_shared_bytes(device);
        return narrow(std::min(wanted, (bytes - std::min(bytes, other_bytes)) / item_bytes));
    }

    std::size_t chunk_items(std::size_t wanted) const {
        return forced && forced->threads == 1 ? forced->items() : wanted;
    }

    launch_plan tiles(tile_shape shape) const { return {order, shape, variant}; }
    launch_plan chunks(unsigned rows, unsigned pack = 1) const {
        return {schedule::chunks, {1, rows, pack}, variant};
    }

    const backend::command_queue& queue;
    const device_traits& device;
    std::optional<tile_shape> forced;
    schedule order;
    file_variant variant;
    std::size_t size;
};

tile_budget radix_budget(const setting& on, record_bytes bytes) {
    const tile_use large = bytes.value > 0 ? tile_use::radix_records : tile_use::radix_keys;
    return budget_for(on.queue, on.has_fewer(small_items) ? tile_use::small_radix : large);
}

tile_shape wanted_radix_tile(const setting& on, record_bytes bytes, std::size_t count_bytes) {
    if (on.forced) return {std::max(on.forced->threads, narrow(radix)), on.forced->rows};
    if (on.variant == file_variant::portable || on.has_fewer(tiny_items))
        return {radix, narrow(std::max(fewest_radix_rows, record_bytes_per_count_byte * count_bytes /
                                                              (bytes.key + bytes.value)))};

    // A thread holds each key and its place, and later each place and its origin.
    const std::size_t row_bytes =
        4 + std::max({bytes.key, bytes.value > 0 ? count_bytes : 0, std::size_t{4}});
    const tile_budget budget = radix_budget(on, bytes);
    return {budget.threads, narrow(budget.thread_bytes / row_bytes)};
}

/// What a block may take, if two are to share a compute unit. The system keeps 1 KiB of each.
std::size_t radix_shared_bytes(const device_traits& device) {
    const std::size_t half = device.sized_shared_bytes / 2;
    return std::max(usable_shared_bytes(device), half - std::min<std::size_t>(half, 1024));
}

std::optional<radix_plan> radix_tiles(const setting& on, record_bytes bytes, std::size_t count_bytes) {
    tile_shape shape = wanted_radix_tile(on, bytes, count_bytes);
    const std::size_t origins = radix * count_bytes + 32;
    const std::size_t counters =
        round_up(shape.threads * (radix * 4 / warp_threads + count_bytes + 1) + 128, 16);
    const std::size_t shared_bytes = radix_shared_bytes(on.device);
    if (on.threads(shape.threads) < shape.threads || shared_bytes < origins + counters) return std::nullopt;

    // A second line is worth a tile that is a quarter shorter.
    const bool stages_values = bytes.value <= 8;
    const std::size_t message = stages_values ? bytes.value : 2;
    const std::size_t row_bytes = (shared_bytes - origins) / shape.threads;
    const bool has_two_lines =
        message > 0 && row_bytes / (bytes.key + message) >= std::max(shape.rows * 3 / 4, 1U);
    const std::size_t line_item = has_two_lines ? bytes.key + message : std::max(bytes.key, message);
    shape.rows = clamped(row_bytes / line_item, 1, shape.rows);
    shape.prefetch_tiles = prefetch_tiles(radix_budget(on, bytes), on.device, shape.items() * bytes.record);

    const std::size_t line_bytes = std::max(counters, shape.items() * line_item);
    const std::size_t widest = std::max(bytes.key, bytes.value);
    const bool fills_sectors = has_two_lines && stages_values && widest >= 4;
    return radix_plan{on.tiles(shape), count_bytes,   line_bytes,
                      stages_values,   has_two_lines, fills_sectors ? sector_bytes / widest : 1};
}

std::optional<radix_plan> radix_chunks(const setting& on, record_bytes bytes, std::size_t count_bytes) {
    constexpr std::size_t counters = radix * 4 * 8; // as in device/count_digits.cl
    const std::size_t room = on.fitting(radix_chunk_bytes / bytes.record, bytes.record, counters);
    if (room < 2 * radix) return std::nullopt;

    // A pack of keys fills a cache line, unless a gap of one for each digit value would take much of the
    // room.
    const std::size_t pack = std::bit_floor(
        std::clamp<std::size_t>(std::min(cache_line_bytes / bytes.key, room / radix / 4), 1, 32));
    launch_plan pass =
        on.chunks(narrow(std::min(on.chunk_items(room), room - radix * pack) / pack), narrow(pack));
    pass.outgrows_cache = outgrows_cache(on.queue, on.size * bytes.record);
    const std::size_t cores =
        std::clamp<std::size_t>(on.size / shortest_radix_chunk, 1, on.device.compute_units);
    pass.chunk_items = divide_up(on.size, round_up(pass.shape.tiles(on.size), cores));
    if (on.forced) pass.chunk_items = pass.shape.items();
    return radix_plan{pass, count_bytes};
}

/// Wider keys would need more passes of a radix sort, and those cost more where launches do not overlap.
bool is_worth_counting(const setting& on, record_bytes bytes) {
    const bool has_dear_passes = bytes.key > 4 || on.device.language != dialect::cuda;
    return on.has_fewer(counted_items * (has_dear_passes ? 2 : 1));
}

// A budget is for keys of 4 bytes. Wider ones may take more registers, up to a limit.
unsigned merge_rows(record_bytes bytes, unsigned wanted) {
    return clamped(merge_thread_bytes / std::max(bytes.key, bytes.value), 1, wanted);
}

tile_shape wanted_merge_tile(const setting& on, record_bytes bytes) {
    if (on.forced) return {on.forced->threads, on.forced->rows};
    if (on.size <= std::size_t{lone_threads} * lone_rows) return {lone_threads, merge_rows(bytes, lone_rows)};
    if (on.has_fewer(brief_items)) return {brief_threads, merge_rows(bytes, brief_rows)};
    const tile_use large = bytes.value > 0 ? tile_use::merge_records : tile_use::merge_keys;
    const tile_budget budget =
        budget_for(on.queue, on.has_fewer(small_items) ? tile_use::small_merge : large);
    return {budget.threads, merge_rows(bytes, budget.thread_bytes / 4)};
}

/// While segments are few, the longest sets the time, so it is spread over many threads.
tile_shape wanted_segment_tile(const setting& on, record_bytes bytes, std::size_t longest) {
    if (on.forced || !on.has_fewer(small_items)) return wanted_merge_tile(on, bytes);
    constexpr unsigned most_rows = 17;
    const unsigned rows = clamped(std::bit_ceil(divide_up(longest, segment_threads) - 1) + 1, 3, most_rows);
    return {segment_threads, merge_rows(bytes, rows)};
}

launch_plan fitted_merge_plan(const setting& on, record_bytes bytes, tile_shape shape) {
    constexpr std::size_t other_bytes = 64 + 8 * split_search::most_levels;
    if (on.order != schedule::chunks) {
        shape.rows = (shape.rows - 1) | 1;
        const std::size_t item_bytes = bytes.key + (bytes.value > 0 ? 2 : 0);
        for (shape.threads = std::bit_floor(on.threads(shape.threads)); shape.threads >= warp_threads;
             shape.threads /= 2) {
            const std::size_t items = shape.items() + shape.rows + 1;
            if (on.fitting(items, item_bytes, std::size_t{2} * shape.threads + other_bytes) == items)
                return on.tiles(shape);
        }
    }
    const unsigned items =
        on.fitting(on.chunk_items(divide_up(merge_chunk_bytes, bytes.record)), 2 * bytes.record, other_bytes);
    if (items == 0)
        throw error(
            formatted("records of {} bytes are too large for {} to order; order their indices instead",
                      bytes.record, on.device.name));
    return on.chunks(std::bit_floor(items));
}

} // namespace

std::optional<radix_plan> plan_radix(const work_range& where, record_bytes bytes) {
    // A posted count, with its tile's padding, leaves two bits for its status.
    constexpr std::size_t narrow_counts = (1U << 30) - (1U << 16);
    const std::size_t count_bytes =
        where.size > narrow_counts || overrides_of(where.queue).wide_counts ? 8 : 4;
    const setting on(where);
    if (on.order != schedule::chunks)
        if (const auto tiles = radix_tiles(on, bytes, count_bytes)) return tiles;
    return radix_chunks(on, bytes, count_bytes);
}

digit_count_plan plan_digit_count(const work_range& where, std::size_t key_bytes) {
    const setting on(where);
    const bool is_small = on.has_fewer(small_items) ||
                          most_threads(on.device) < budget_for(on.queue, tile_use::digit_counts).threads;
    const tile_budget budget =
        budget_for(on.queue, is_small ? tile_use::small_digit_counts : tile_use::digit_counts);
    const tile_shape shape = tile_of(budget, key_bytes);
    const unsigned copies =
        on.fitting(is_small ? 1 : digit_count_copies, key_bytes * radix * 4, shape.threads * 8 + 128);
    const std::size_t blocks = std::max(budget.blocks_per_unit * on.device.compute_units, where.size >> 30);
    return {on.tiles(shape), std::min(blocks, shape.tiles(where.size)), std::bit_floor(copies)};
}

launch_plan plan_tie_tiles(const work_range& where, record_bytes bytes) {
    const setting on(where);
    if (on.forced) return on.tiles({on.forced->threads, on.forced->rows});
    const unsigned threads = on.threads(tie_threads);
    const unsigned rows = clamped(tie_thread_bytes / bytes.record, 1, most_tie_rows);
    return on.tiles({threads, on.fitting(rows, threads * bytes.key, 64)});
}

bool is_tiny_sort(const work_range& where, record_bytes bytes) {
    const setting on(where);
    const bool is_counted = on.order != schedule::chunks && bytes.key > 1 && is_worth_counting(on, bytes);
    return (on.size <= tiny_sort_items || is_counted) && bytes.record <= tiny_sort_record_bytes && !on.forced;
}

launch_plan plan_merge(const work_range& where, record_bytes bytes) {
    const setting on(where);
    return fitted_merge_plan(on, bytes, wanted_merge_tile(on, bytes));
}

std::optional<launch_plan> plan_counting_merge(const work_range& where, record_bytes bytes,
                                               std::size_t runs) {
    const setting on(where);
    if (on.order == schedule::chunks || runs > most_counted_runs || bytes.record > tiny_sort_record_bytes ||
        !(on.forced || is_worth_counting(on, bytes)))
        return std::nullopt;
    return on.tiles({on.threads(counting_threads), 1, bytes.key > 8 ? 2 : counting_pack});
}

std::optional<splits_plan> plan_splits(const work_range& where, std::size_t tiles) {
    const setting on(where);
    const bool in_chunks = on.order == schedule::chunks;
    if (tiles <= (in_chunks || on.forced ? most_self_splitting_chunks : most_self_splitting_tiles))
        return std::nullopt;
    const unsigned splits = budget_for(on.queue, tile_use::splits).threads;
    const unsigned threads = in_chunks ? 1 : on.threads(splits);
    return splits_plan{on.tiles({threads, narrow(divide_up(splits, threads))}), in_chunks ? 2 : split_ways};
}

split_search plan_split_search(const tile_shape& shape, std::size_t pair_tiles, std::size_t shorter_run) {
    const unsigned levels = narrow(std::bit_width(pair_tiles - 1));
    if (levels == 0) return {0, 1, 0};
    const unsigned lane_bits =
        narrow(std::bit_width(clamped(shape.threads / levels, 2, most_split_lanes))) - 1;
    std::uint32_t step = 1;
    while (std::size_t{step} << lane_bits < shorter_run)
        step <<= lane_bits;
    return {levels, lane_bits, step};
}

std::optional<launch_plan> plan_segment_sort(const work_range& where, record_bytes bytes,
                                             std::size_t segments, std::size_t longest) {
    const setting on(where);
    if (longest > on.size) return std::nullopt;
    launch_plan plan = fitted_merge_plan(on, bytes, wanted_segment_tile(on, bytes, longest));
    while (plan.shape.threads > warp_threads && plan.shape.items() / 2 >= longest)
        plan.shape.threads /= 2;
    while (plan.order != schedule::chunks && plan.shape.rows > 3 && plan.shape.items() / 2 >= longest)
        plan.shape.rows = divide_up(plan.shape.rows, 2) | 1;
    const std::size_t least_mean =
        plan.order == schedule::chunks
            ? shortest_chunk_of_a_segment
            : std::max<std::size_t>(shortest_tile_of_a_segment, plan.shape.items() / 3);
    const bool may_idle = plan.order != schedule::chunks && longest > shortest_tile_of_a_segment &&
                          segments * plan.shape.threads <= most_idle_threads * on.device.compute_units;
    if (longest > plan.shape.items() || (on.size / segments < least_mean && !may_idle)) return std::nullopt;
    return plan;
}

std::optional<short_segments_plan> plan_short_segments(const work_range& where, record_bytes bytes,
                                                       std::size_t segments, std::size_t longest) {
    const setting on(where);
    const tile_shape tile = tile_of(budget_for(on.queue, tile_use::short_segments));
    const unsigned threads = on.order == schedule::chunks ? 1 : on.threads(tile.threads);
    const std::size_t wanted = on.forced.value_or(tile).items();
    const unsigned rows = on.fitting(wanted, bytes.record + sizeof(std::uint32_t), 256) / threads;
    const launch_plan launch = on.order == schedule::chunks ? on.chunks(rows) : on.tiles({threads, rows});
    if (longest > launch.shape.items()) return std::nullopt;

    // Most groups are to fit one tile, and a small input is to reach every compute unit.
    const std::size_t items = std::min(launch.shape.items() * 7 / 8,
                                       std::max<std::size_t>(where.size / on.device.compute_units, threads));
    const unsigned most = narrow(divide_up(launch.shape.items(), 2));
    return short_segments_plan{launch, clamped(items * segments / where.size, 1, most), most};
}

search_plan plan_search(const work_range& where, std::size_t key_bytes) {
    const setting on(where);
    const bool is_wide = key_bytes > 16;
    if (on.order == schedule::chunks) return {on.chunks(64, is_wide ? 1 : 16), 0};
    const std::size_t pivots =
        is_wide ? 0 : on.fitting(on.forced ? on.forced->threads : search_pivots, key_bytes, 64);
    if (on.has_fewer(few_needles)) return {on.tiles({on.threads(few_needles_threads)}), pivots};
    const tile_shape tile = tile_of(budget_for(on.queue, tile_use::search));
    return {on.tiles({on.threads(tile.threads), tile.rows, is_wide ? 1 : tile.pack}), pivots};
}

// A sample costs one miss of the cache, and saves a needle several.
std::size_t search_stride(const work_range& needles, std::size_t sorted_size) {
    constexpr std::size_t stride = 64;
    const std::size_t cached_keys = overrides_of(needles.queue).forced_shape ? stride : std::size_t{1} << 21;
    return sorted_size >= cached_keys && needles.size >= sorted_size / stride ? stride : 1;
}

} // namespace vex::detail
