#include "algorithms/order/select_tuning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace vex::detail {
namespace {

// Measured on an H100.
constexpr unsigned selecting_threads = 1024;
constexpr unsigned selecting_batch = 8;
constexpr std::size_t unsampled_batches = 5;
constexpr std::size_t items_worth_a_sample = std::size_t{1} << 19; // that a sort takes as long for
constexpr double tile_candidate_cost = 0.25;                       // beside that of a key of the sample
constexpr tile_budget sift_budget{256, 64};

// Measured on AMD EPYC cores.
constexpr unsigned chunk_bin_bits = 10;
constexpr double chunk_candidate_cost = 1;
constexpr std::size_t unsampled_chunk_items = 4096;

// A sample misleads with a chance under e^-16 in either way, whatever the keys. A forced shape takes no
// margin, so that tests often meet one that does.
constexpr double least_surprise = 16;

/// By Chernoff's bound, the chance that a sample has as many as `hits` of some keys, or as few, is under e to
/// the minus this.
double surprise(double hits, double expected) {
    return hits * std::log(hits / expected) - hits + expected;
}

/// A longer stretch makes the sample smaller, and the spare candidates more: about 8 stretches of them for a
/// small count, and 6 times the root of count * stretch for a large one. This balances the two costs.
double stretch_for(double size, double count, double candidate_cost) {
    const double for_few = std::sqrt(size / (8 * candidate_cost));
    const double for_many = std::cbrt(size * size / (9 * candidate_cost * candidate_cost * count));
    return std::ceil(std::min(for_few, for_many));
}

std::optional<sample_plan> plan_sample(const work_range& where, std::size_t count, double candidate_cost) {
    const double margin = overrides_of(where.queue).forced_shape ? 0 : least_surprise;
    const double stretch =
        stretch_for(static_cast<double>(where.size), static_cast<double>(count), candidate_cost);
    const auto step = [](double hits) { return std::ceil(std::sqrt(hits) / 4); };

    const double expected = static_cast<double>(count) / stretch;
    double wanted = std::ceil(expected);
    while (surprise(wanted, expected) < margin)
        wanted += step(wanted);

    // The bound may take in one more stretch, and the items after the last.
    const double room = wanted + step(wanted);
    double stretches = room;
    while (surprise(room, stretches) < margin)
        stretches += step(stretches);
    const auto capacity = static_cast<std::size_t>((stretches + 2) * stretch);
    if (capacity >= where.size) return std::nullopt;

    const auto word = [](auto number) { return static_cast<std::uint32_t>(number); };
    return sample_plan{word(where.size / word(stretch)), word(stretch), {word(wanted), word(room)}, capacity};
}

/// The largest block, with the most rows, that fits shared memory.
std::optional<tile_shape> selecting_tile(const backend::command_queue& queue, std::size_t wide_bytes) {
    const bool is_narrow = wide_bytes == sizeof(std::uint32_t);
    const tile_shape tuned{is_narrow ? selecting_threads : selecting_threads / 2, is_narrow ? 3U : 5U};
    tile_shape shape = narrowed(overrides_of(queue).forced_shape.value_or(tuned), queue);
    shape = {std::bit_floor(shape.threads), (shape.rows - 1) | 1};

    // A thread has its entries, two bins, a split, and on some devices a word for scans.
    const std::size_t scan_bytes = variant_of(queue) == file_variant::nvidia ? 0 : wide_bytes;
    const auto bytes = [&] { return shape.threads * (2 * wide_bytes * shape.rows + 10 + scan_bytes) + 1024; };
    while (shape.threads >= warp_threads && bytes() > usable_shared_bytes(queue.device().traits()))
        shape.threads /= 2;
    return shape.threads >= warp_threads ? std::optional(shape) : std::nullopt;
}

/// Each round of merges doubles the entries that a block has sorted, and a little slack saves it a pass.
std::size_t room_in_tile(const tile_shape& tile, std::size_t count) {
    const std::size_t threads = std::bit_ceil(divide_up(count + count / 8, tile.rows));
    return std::size_t{clamped(threads, warp_threads, tile.threads)} * tile.rows;
}

} // namespace

std::optional<select_plan> plan_select(const work_range& where, std::size_t count, std::size_t wide_bytes) {
    const backend::command_queue& queue = where.queue;
    const auto& forced = overrides_of(queue).forced_shape;
    const schedule order = schedule_of(queue);
    const bool in_chunks = order == schedule::chunks;
    const std::optional<tile_shape> shape = in_chunks ? tile_shape{} : selecting_tile(queue, wide_bytes);
    if (!shape) return std::nullopt;

    const unsigned batch = forced ? 2 : selecting_batch;
    const std::size_t unsampled = forced      ? 2 * shape->threads + 200
                                  : in_chunks ? unsampled_chunk_items
                                              : unsampled_batches * batch * shape->threads;
    const std::optional<sample_plan> sample =
        where.size > unsampled
            ? plan_sample(where, count, in_chunks ? chunk_candidate_cost : tile_candidate_cost)
            : std::nullopt;
    const bool sorts_in_block =
        !in_chunks && count <= shape->items() && queue.device().traits().has_wide_atomics;

    // One core of a CPU drops candidates sooner than all would sort them. One block of a GPU does not.
    std::size_t room = count + count / 16;
    if (sorts_in_block) {
        room = room_in_tile(*shape, count);
    } else {
        if (sample && (!in_chunks || sample->capacity < 2 * count)) room = sample->capacity;
        const std::size_t overhead = forced      ? 0
                                     : in_chunks ? unsampled_chunk_items * (sample ? 2 : 0)
                                                 : items_worth_a_sample;
        const std::size_t worthwhile = sample ? where.size / 3 * 2 : where.size / 3;
        if (room + overhead > worthwhile || room >= std::size_t{1} << 31) return std::nullopt;
    }
    const unsigned bin_bits =
        in_chunks ? chunk_bin_bits : static_cast<unsigned>(std::bit_width(shape->threads));
    return select_plan{{order, *shape, variant_of(queue)},
                       batch,
                       bin_bits,
                       {static_cast<std::uint32_t>(count), static_cast<std::uint32_t>(room)},
                       sorts_in_block,
                       sample};
}

// A thread marks its candidates in one word.
launch_plan plan_sift(const work_range& where, const workload& keys) {
    const unsigned pack = std::bit_floor(clamped(sift_budget.pack_bytes / keys.widest_item, 1, 16));
    const tile_shape tuned{sift_budget.threads, tile_of(sift_budget).rows / (1 + keys.calls), pack};
    tile_shape shape = narrowed(overrides_of(where.queue).forced_shape.value_or(tuned), where.queue);
    shape.rows = clamped(shape.rows, 1, 32 / shape.pack);
    return {schedule_of(where.queue), shape, variant_of(where.queue)};
}

std::size_t padding_blocks(const work_range& where, const select_plan& plan) {
    if (plan.block.order == schedule::chunks) return 1;
    return std::min(plan.block.shape.tiles(plan.quota.room), where.queue.device().traits().compute_units);
}

} // namespace vex::detail
