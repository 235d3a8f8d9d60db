#include "engines/sort_tuning.hpp"

#include "core/concat.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

constexpr unsigned warp_threads = 32;

/// What a plan starts from: the queue's schedule, and any shape that is forced on it.
struct setting {
    explicit setting(const site& where)
        : device(where.queue.device().traits()), forced(overrides_of(where.queue)),
          order(schedule_of(where.queue)),
          variant(device.has_ptx() && !forced.portable ? file_variant::nvidia : file_variant::portable),
          shared_bytes(std::min<std::size_t>(device.shared_bytes, device.is_host() ? 256 << 10 : 48 << 10)),
          is_small(where.size < (16U << 10) * device.compute_units) {}

    /// The most items, up to `wanted`, that fit shared memory beside `other_bytes`.
    unsigned fitting(std::size_t wanted, std::size_t item_bytes, std::size_t other_bytes) const {
        return static_cast<unsigned>(
            std::min(wanted, (shared_bytes - std::min(shared_bytes, other_bytes)) / item_bytes));
    }

    std::size_t chunk_items(std::size_t wanted) const {
        return forced.forced_shape && forced.forced_shape->threads == 1 ? forced.forced_shape->items()
                                                                        : wanted;
    }

    const device_traits& device;
    const overrides& forced;
    schedule order;
    file_variant variant;
    std::size_t shared_bytes;
    bool is_small; ///< too few items to fill a GPU with large tiles
};

// The NVIDIA rows were measured on an H100, at 2^28 items and, for small inputs, at 2^16 and 2^20. Those for
// other GPUs are safe, and not measured. The chunks were measured on AMD EPYC cores under PoCL, at 2^24
// items.
tile_shape wanted_radix_tile(const setting& on, record_bytes bytes) {
    if (on.forced.forced_shape)
        return {std::max<unsigned>(on.forced.forced_shape->threads, radix), on.forced.forced_shape->rows};
    if (on.variant == file_variant::portable || on.is_small) return {radix, 8};
    return {radix, bytes.value > 0 ? 24U : 32U};
}

std::optional<launch_plan> radix_tiles(const setting& on, record_bytes bytes, std::size_t parcel_bytes) {
    tile_shape shape = wanted_radix_tile(on, bytes);
    const std::size_t counters = shape.threads / warp_threads * radix * 4 + radix * 8 + 128;
    const std::size_t warp_storage = on.variant == file_variant::nvidia ? 0 : shape.threads * 9;
    shape.rows =
        on.fitting(shape.rows, shape.threads * std::max(bytes.key, parcel_bytes), counters + warp_storage);
    if (shape.rows == 0 || shape.threads > on.device.max_threads) return std::nullopt;
    if (on.device.has_ptx())
        shape.prefetch_tiles = static_cast<unsigned>((32U << 10) * on.device.compute_units /
                                                     (shape.items() * (bytes.key + bytes.value)));
    return launch_plan{on.order, shape, on.variant};
}

std::optional<launch_plan> radix_chunks(const setting& on, record_bytes bytes, std::size_t size) {
    // A pack of keys fills a cache line, unless the packs of all the digit values would outgrow the nearest
    // caches.
    const std::size_t item_bytes = bytes.key + bytes.value;
    const std::size_t wanted = std::clamp<std::size_t>(std::min(64U / bytes.key, 256 / item_bytes), 1, 32);
    const unsigned pack = std::bit_floor(on.fitting(wanted, radix * item_bytes, 0));
    if (pack == 0 || on.shared_bytes < radix * 16) return std::nullopt;
    const auto rows = static_cast<unsigned>(std::max<std::size_t>(on.chunk_items(64U << 10) / pack, 1));
    return launch_plan{
        schedule::chunks, {1, rows, pack}, on.variant, size * item_bytes > on.device.cache_bytes / 2};
}

std::optional<tile_shape> merge_tile(const setting& on, record_bytes bytes) {
    tile_shape shape{128, 11};
    if (on.variant == file_variant::nvidia) shape = on.is_small ? tile_shape{256, 11} : tile_shape{512, 17};
    shape.rows = std::min(
        shape.rows, static_cast<unsigned>(std::max<std::size_t>(128 / std::max(bytes.key, bytes.value), 1)));
    if (on.forced.forced_shape) shape = {on.forced.forced_shape->threads, on.forced.forced_shape->rows};
    shape.rows = (shape.rows - 1) | 1;

    const std::size_t item_bytes = bytes.key + (bytes.value > 0 ? 2 : 0);
    for (; shape.threads >= warp_threads; shape.threads /= 2) {
        const std::size_t items = shape.items() + shape.rows + 1;
        if (shape.threads <= on.device.max_threads &&
            on.fitting(items, item_bytes, 2 * shape.threads + 64) == items)
            return shape;
    }
    return std::nullopt;
}

} // namespace

std::optional<radix_plan> plan_radix(const site& where, record_bytes bytes) {
    const setting on(where);
    const bool stages_values = bytes.value <= 8;
    std::optional<launch_plan> pass;
    if (on.order != schedule::chunks) pass = radix_tiles(on, bytes, stages_values ? bytes.value : 2);
    if (!pass) pass = radix_chunks(on, bytes, where.size);
    if (!pass) return std::nullopt;

    // A posted count, padding included, leaves two bits for its status.
    const bool is_long = where.size + pass->shape.items() >= std::size_t{1} << 30;
    return radix_plan{*pass, stages_values, is_long || on.forced.wide_counts};
}

digit_count_plan plan_digit_count(const site& where, const radix_plan& plan, std::size_t key_bytes) {
    const setting on(where);
    const bool is_small = on.is_small || on.device.max_threads < 512;
    const tile_shape shape{is_small ? 256U : 512U, is_small ? 2U : 4U, static_cast<unsigned>(16 / key_bytes)};
    const std::size_t copies =
        std::bit_floor(on.fitting(is_small ? 1 : 8U, key_bytes * radix * 4, shape.threads * 8 + 128));
    const std::size_t blocks = std::max(4U * on.device.compute_units, where.size >> 30);
    return {{plan.pass.order, shape, on.variant}, std::min(blocks, shape.tiles(where.size)), copies};
}

merge_plan plan_merge(const site& where, record_bytes bytes) {
    const setting on(where);
    const launch_plan splits{schedule::two_pass,
                             {static_cast<unsigned>(std::min<std::size_t>(64, on.device.max_threads))},
                             on.variant};
    if (on.order != schedule::chunks) {
        if (const auto first = merge_tile(on, bytes))
            return {{on.order, *first, on.variant},
                    {on.order, {std::min(first->threads, 256U), first->rows}, on.variant},
                    splits};
    }

    // A record's padding at most doubles it.
    const std::size_t record = bytes.value > 0 ? 2 * std::max(bytes.key, bytes.value) : bytes.key;
    const unsigned items = std::bit_floor(on.fitting(on.chunk_items(16U << 10), 2 * record, 0));
    if (items == 0)
        throw error(concat("records of ", bytes.key + bytes.value, " bytes are too large for ",
                           on.device.name, " to order; order their indices instead"));
    const launch_plan chunks{schedule::chunks, {1, items}, on.variant};
    return {chunks, chunks, splits};
}

launch_plan plan_search(const site& where, std::size_t key_bytes) {
    const setting on(where);
    const unsigned pack = key_bytes > 16 ? 1 : on.order == schedule::chunks ? 16 : 4;
    const auto threads = static_cast<unsigned>(std::min<std::size_t>(256, on.device.max_threads));
    return {on.order, on.order == schedule::chunks ? tile_shape{1, 64, pack} : tile_shape{threads, 1, pack},
            on.variant};
}

} // namespace vex::detail
