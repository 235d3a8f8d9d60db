#include "engines/table_tuning.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

constexpr unsigned few_calls = 4; // of functions, per item

// The figures for GPUs were measured on an H100, at 2^26 items.
//
// With atomics, blocks are few and large, since each ends by adding all its cells to the table.
constexpr std::size_t atomic_threads_per_unit = 2048;
constexpr std::size_t most_windows = 12;
constexpr std::size_t most_costly_windows = 2; // each window evaluates every item again
constexpr std::size_t smallest_gpu_cache_bytes = std::size_t{1} << 20; // some drivers report none, or only L1

constexpr std::size_t most_private_threads = 128;
constexpr std::size_t fewest_private_threads = 16; // with fewer, a sort is faster
constexpr unsigned private_thread_bytes = 256;
constexpr std::size_t fewest_private_slots = 4;
constexpr std::size_t longest_private_stretch = 1024; // which bounds the rounding of floats

constexpr std::size_t shortest_cpu_stretch = std::size_t{16} << 10;
constexpr std::size_t most_rounding_cpu_slots =
    1024; // a stretch has a few items per slot, and must stay short
constexpr std::size_t largest_cpu_table_bytes = std::size_t{16} << 20;

std::size_t table_shared_bytes(const backend::command_queue& queue) {
    constexpr std::size_t static_limit = std::size_t{48} << 10;
    return std::min(queue.device().traits().shared_bytes, static_limit) - 64;
}

table_method method_for(const backend::command_queue& queue, const table_workload& work) {
    if (schedule_of(queue) == schedule::chunks) return table_method::chunks;
    return work.takes_atomics ? table_method::atomics : table_method::threads;
}

/// How many threads can each keep a table in shared memory.
std::size_t private_tables(const backend::command_queue& queue, const table_workload& work,
                           std::size_t slots) {
    const std::size_t bytes = slots * work.items.accumulator + divide_up(slots, 32) * sizeof(std::uint32_t);
    return std::min(table_shared_bytes(queue) / bytes, queue.device().traits().max_threads);
}

/// Cuts the items into at most `wanted` stretches, each of whole steps.
void cut_stretches(table_plan& plan, std::size_t size, std::size_t wanted, std::size_t step) {
    plan.stretch = round_up(divide_up(size, std::max<std::size_t>(wanted, 1)), step);
    plan.stretches = divide_up(size, plan.stretch);
}

table_plan plan_chunks(const backend::command_queue& queue, const table_workload& work, std::size_t size,
                       std::size_t slots) {
    table_plan plan{table_method::chunks, plan_stream(queue, work.items, 1, 0)};
    const auto& forced = overrides_of(queue).forced_shape;
    const std::size_t wanted = size / std::max(slots, forced ? forced->items() : shortest_cpu_stretch);
    std::size_t stretches = forced ? wanted : std::min(wanted, queue.device().traits().compute_units);
    if (work.rounds) stretches = std::max(stretches, size / std::max(longest_private_stretch, 4 * slots));
    cut_stretches(plan, size, stretches, plan.launch.shape.items());
    return plan;
}

table_plan plan_atomics(const backend::command_queue& queue, const table_workload& work, std::size_t size,
                        std::size_t slots) {
    const device_traits& device = queue.device().traits();
    const tile_budget budget = budget_for(queue, tile_use::atomics);

    // A histogram holds no values, so narrow samples leave room for more of them.
    const unsigned thread_bytes =
        budget.thread_bytes *
        (work.marks ? 1 : clamped(work.items.accumulator / work.items.widest_item, 1, 4));
    table_plan plan{table_method::atomics, plan_stream(queue, work.items, budget.threads, thread_bytes)};

    const auto cells_with = [&](bool owners) {
        return table_shared_bytes(queue) / (work.items.accumulator + (owners ? sizeof(std::uint32_t) : 0));
    };
    const bool is_costly = work.gathers || work.items.calls > few_calls;
    plan.direct = slots <= (is_costly ? most_costly_windows : most_windows) * cells_with(work.marks);
    plan.cells = cells_with(work.marks || !plan.direct);
    if (plan.direct) plan.windows = static_cast<unsigned>(divide_up(slots, plan.cells));
    plan.copy_shift = std::bit_width(std::clamp<std::size_t>(plan.cells / slots, 1, warp_threads)) - 1U;

    const std::size_t blocks = device.compute_units * atomic_threads_per_unit / budget.threads;
    cut_stretches(plan, size, blocks / plan.windows, plan.launch.shape.items());
    return plan;
}

table_plan plan_threads(const backend::command_queue& queue, const table_workload& work, std::size_t size,
                        std::size_t slots) {
    // Powers of two, so that few kernels serve all sizes.
    const std::size_t cells = std::bit_ceil(std::max(slots, fewest_private_slots));
    const auto threads = static_cast<unsigned>(
        std::bit_floor(std::min(private_tables(queue, work, cells), most_private_threads)));
    table_plan plan{table_method::threads, plan_stream(queue, work.items, threads, private_thread_bytes)};
    tile_shape& shape = plan.launch.shape;
    shape.threads = std::min(shape.threads, threads);
    plan.cells = cells;

    // A pack of wide totals is too few items to fill a load, so neighbouring threads must share the lines.
    plan.interleaves = work.commutes && work.items.accumulator >= 16;

    // An odd number of steps keeps the threads' loads apart in the caches.
    constexpr std::size_t blocks_per_unit = 24;
    const std::size_t step = std::size_t{shape.rows} * shape.pack;
    const std::size_t even_share = size / (queue.device().traits().compute_units * blocks_per_unit * threads);
    plan.stretch = (std::min(std::max(even_share, cells), longest_private_stretch) / step | 1) * step;
    plan.stretches = divide_up(size, plan.stretch);
    return plan;
}

} // namespace

launch_plan plan_stream(const backend::command_queue& queue, const workload& work, unsigned gpu_threads,
                        unsigned thread_bytes) {
    const device_traits& device = queue.device().traits();
    const overrides& forced = overrides_of(queue);
    const schedule order = schedule_of(queue);
    const file_variant variant = variant_of(queue);
    const std::size_t widest = std::max(work.widest_item, work.accumulator / 2);

    if (order == schedule::chunks) return {order, {.pack = widest <= 8 ? 8U : 1U}, variant};
    if (forced.forced_shape) return {order, *forced.forced_shape, variant};

    // A pack fills a 16-byte load. Rows are unrolled, so an expression that calls many functions gets one.
    const std::size_t pack = std::bit_floor(std::max<std::size_t>(16 / widest, 1));
    const std::size_t rows =
        work.calls > few_calls ? 1 : thread_bytes / (pack * std::max(work.read_item, work.accumulator));
    return {order,
            {std::min(gpu_threads, static_cast<unsigned>(std::bit_floor(device.max_threads))),
             static_cast<unsigned>(std::bit_floor(std::clamp<std::size_t>(rows, 1, 8))),
             static_cast<unsigned>(pack)},
            variant};
}

table_plan plan_table(const backend::command_queue& queue, const table_workload& work, std::size_t size,
                      std::size_t slots) {
    const table_method method = method_for(queue, work);
    if (method == table_method::chunks) return plan_chunks(queue, work, size, slots);
    return (method == table_method::atomics ? plan_atomics : plan_threads)(queue, work, size, slots);
}

std::size_t most_table_slots(const backend::command_queue& queue, const table_workload& work,
                             std::size_t size) {
    const table_method method = method_for(queue, work);
    if (method == table_method::threads) {
        std::size_t slots = 0;
        for (std::size_t next = fewest_private_slots;
             private_tables(queue, work, next) >= fewest_private_threads; next *= 2)
            slots = next;
        return slots;
    }

    if (work.rounds) return most_rounding_cpu_slots;

    // A table must stay in the cache, and clearing and reading it must not outweigh the items.
    constexpr std::size_t cheap_slots = std::size_t{1} << 16;
    const device_traits& device = queue.device().traits();
    const bool on_cpu = method == table_method::chunks;
    const std::size_t cached =
        (on_cpu ? largest_cpu_table_bytes : std::max(device.cache_bytes, smallest_gpu_cache_bytes)) /
        work.items.accumulator;
    return std::min(cached, std::max(on_cpu ? size / device.compute_units : size, cheap_slots));
}

} // namespace vex::detail
