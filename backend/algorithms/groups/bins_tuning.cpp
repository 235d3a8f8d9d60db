#include "algorithms/groups/bins_tuning.hpp"

#include "base/sizes.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

constexpr unsigned few_calls = 4; // of functions, per item

// The figures for GPUs were measured on an H100, at 2^26 items.
constexpr std::size_t most_windows = 12;
constexpr std::size_t most_costly_windows = 2; // each window evaluates every item again
constexpr std::size_t smallest_gpu_cache_bytes = std::size_t{1} << 20; // some drivers report none, or only L1

constexpr std::size_t fewest_private_threads = 16; // with fewer, a sort is faster
constexpr std::size_t fewest_private_bins = 4;
constexpr std::size_t longest_private_stretch = 1024; // which bounds the rounding of floats

constexpr std::size_t shortest_cpu_stretch = std::size_t{16} << 10;
constexpr std::size_t most_rounding_cpu_bins = 1024; // a stretch has a few items per bin, and must stay short
constexpr std::size_t largest_cpu_bin_set_bytes = std::size_t{16} << 20;

std::size_t bin_shared_bytes(const backend::command_queue& queue) {
    constexpr std::size_t static_limit = std::size_t{48} << 10;
    return std::min(queue.device().traits().shared_bytes, static_limit) - 64;
}

bin_method method_for(const backend::command_queue& queue, const bin_workload& work) {
    if (schedule_of(queue) == schedule::chunks) return bin_method::chunks;
    return work.takes_atomics ? bin_method::atomics : bin_method::threads;
}

/// How many threads can each keep a bin set in shared memory.
std::size_t private_sets(const backend::command_queue& queue, const bin_workload& work, std::size_t bins) {
    const std::size_t bytes = bins * work.items.accumulator + divide_up(bins, 32) * sizeof(std::uint32_t);
    return std::min(bin_shared_bytes(queue) / bytes, most_threads(queue.device().traits()));
}

/// Cuts the items into at most `wanted` stretches, each of whole steps.
void cut_stretches(bin_plan& plan, std::size_t size, std::size_t wanted, std::size_t step) {
    plan.stretch = round_up(divide_up(size, std::max<std::size_t>(wanted, 1)), step);
    plan.stretches = divide_up(size, plan.stretch);
}

bin_plan plan_chunks(const backend::command_queue& queue, const bin_workload& work, std::size_t size,
                     std::size_t bins) {
    bin_plan plan{bin_method::chunks, plan_stream(queue, work.items, 1, 0)};
    const auto& forced = overrides_of(queue).forced_shape;
    const std::size_t wanted = size / std::max(bins, forced ? forced->items() : shortest_cpu_stretch);
    std::size_t stretches = forced ? wanted : std::min(wanted, queue.device().traits().compute_units);
    if (work.rounds) stretches = std::max(stretches, size / std::max(longest_private_stretch, 4 * bins));
    cut_stretches(plan, size, stretches, plan.launch.shape.items());
    return plan;
}

bin_plan plan_atomics(const backend::command_queue& queue, const bin_workload& work, std::size_t size,
                      std::size_t bins) {
    const device_traits& device = queue.device().traits();
    const tile_budget budget = budget_for(queue, tile_use::atomics);

    // A histogram holds no values, so narrow samples leave room for more of them.
    const unsigned thread_bytes =
        budget.thread_bytes *
        (work.marks ? 1 : clamped(work.items.accumulator / work.items.widest_item, 1, 4));
    bin_plan plan{bin_method::atomics, plan_stream(queue, work.items, budget.threads, thread_bytes)};

    const auto counters_with = [&](bool owners) {
        return bin_shared_bytes(queue) / (work.items.accumulator + (owners ? sizeof(std::uint32_t) : 0));
    };
    const bool is_costly = work.gathers || work.items.calls > few_calls;
    plan.direct = bins <= (is_costly ? most_costly_windows : most_windows) * counters_with(work.marks);
    plan.counters = counters_with(work.marks || !plan.direct);
    if (plan.direct) plan.windows = static_cast<unsigned>(divide_up(bins, plan.counters));
    plan.copy_shift = std::bit_width(std::clamp<std::size_t>(plan.counters / bins, 1, warp_threads)) - 1U;

    // Blocks are few and large, since each ends by adding all its counters to the bin set.
    const std::size_t blocks = device.compute_units * budget.blocks_per_unit;
    const tile_shape& tile = plan.launch.shape;
    const bool fills_device = size >= device.compute_units * tile.items();
    const bool is_one_tile = size <= tile.items();
    cut_stretches(plan, size, is_one_tile ? 1 : blocks / plan.windows,
                  fills_device ? tile.items() : tile.items() / tile.rows);
    return plan;
}

bin_plan plan_threads(const backend::command_queue& queue, const bin_workload& work, std::size_t size,
                      std::size_t bins) {
    const tile_budget budget = budget_for(queue, tile_use::private_bins);

    // Powers of two, so that few kernels serve all sizes.
    const std::size_t counters = std::bit_ceil(std::max(bins, fewest_private_bins));
    const auto threads = static_cast<unsigned>(
        std::bit_floor(std::min<std::size_t>(private_sets(queue, work, counters), budget.threads)));
    bin_plan plan{bin_method::threads, plan_stream(queue, work.items, threads, budget.thread_bytes)};
    tile_shape& shape = plan.launch.shape;
    shape.threads = std::min(shape.threads, threads);
    plan.counters = counters;

    // A pack of wide totals is too few items to fill a load, so neighbouring threads must share the lines.
    plan.interleaves = work.commutes && work.items.accumulator >= 16;

    // An odd number of steps keeps the threads' loads apart in the caches.
    const std::size_t step = std::size_t{shape.rows} * shape.pack;
    const std::size_t even_share =
        size / (queue.device().traits().compute_units * budget.blocks_per_unit * threads);
    plan.stretch = (std::min(std::max(even_share, counters), longest_private_stretch) / step | 1) * step;
    plan.stretches = divide_up(size, plan.stretch);
    return plan;
}

} // namespace

launch_plan plan_stream(const backend::command_queue& queue, const workload& work, unsigned gpu_threads,
                        unsigned thread_bytes) {
    const overrides& forced = overrides_of(queue);
    const schedule order = schedule_of(queue);
    const file_variant variant = variant_of(queue);
    const std::size_t widest = std::max(work.widest_item, work.accumulator / 2);

    if (order == schedule::chunks) return {order, {.pack = widest <= 8 ? 32U : 1U}, variant};
    if (forced.forced_shape) return {order, narrowed(*forced.forced_shape, queue), variant};

    // A pack fills a 16-byte load. Rows are unrolled, so an expression that calls many functions gets one.
    const std::size_t pack = std::bit_floor(std::max<std::size_t>(16 / widest, 1));
    const std::size_t rows =
        work.calls > few_calls ? 1 : thread_bytes / (pack * std::max(work.read_item, work.accumulator));
    const tile_shape wanted{gpu_threads, std::bit_floor(clamped(rows, 1, 8)), static_cast<unsigned>(pack)};
    return {order, narrowed(wanted, queue), variant};
}

bin_plan plan_bins(const backend::command_queue& queue, const bin_workload& work, std::size_t size,
                   std::size_t bins) {
    const bin_method method = method_for(queue, work);
    if (method == bin_method::chunks) return plan_chunks(queue, work, size, bins);
    return (method == bin_method::atomics ? plan_atomics : plan_threads)(queue, work, size, bins);
}

std::size_t most_bins_for(const backend::command_queue& queue, const bin_workload& work, std::size_t size) {
    const bin_method method = method_for(queue, work);
    if (method == bin_method::threads) {
        std::size_t bins = 0;
        for (std::size_t next = fewest_private_bins;
             private_sets(queue, work, next) >= fewest_private_threads; next *= 2)
            bins = next;
        return bins;
    }

    if (work.rounds) return most_rounding_cpu_bins;

    // A bin set must stay in the cache, and clearing and reading it must not outweigh the items.
    constexpr std::size_t cheap_bins = std::size_t{1} << 16;
    const device_traits& device = queue.device().traits();
    const bool on_cpu = method == bin_method::chunks;
    const std::size_t cached =
        (on_cpu ? largest_cpu_bin_set_bytes : std::max(device.cache_bytes, smallest_gpu_cache_bytes)) /
        work.items.accumulator;
    return std::min(cached, std::max(on_cpu ? size / device.compute_units : size, cheap_bins));
}

} // namespace vex::detail
