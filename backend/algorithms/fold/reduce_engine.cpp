#include "algorithms/fold/reduce_engine.hpp"

#include "launch/status_board.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>
#include <array>

namespace vex::detail {
namespace {

/// With a board, `totals` gets the one total of all the tiles.
void launch_reduction(const fold& items, const work_range& where, const launch_plan& plan,
                      const buffer& totals, const buffer& board = {}) {
    const bool in_chunks = plan.order == schedule::chunks;
    bound_recipe kernel = items.code();
    kernel.constant("HAS_INIT", 0)
        .constant("GATHERS", board.bytes() > 0)
        .include(in_chunks ? "device/reduce_chunks.cl" : "device/reduce_tiles.cl");
    argument_list arguments;
    arguments.add(where.size).add(totals).add(board);
    if (in_chunks) arguments.add(plan.chunk_items);
    kernel.launch(where, plan, in_chunks ? "reduce_chunks" : "reduce_tiles", plan.blocks(where.size),
                  arguments);
}

/// How many totals the last block of a launch can fold.
std::size_t most_gathered(const device_traits& device, const launch_plan& plan) {
    constexpr unsigned posts_per_thread = 5; // more take longer than a launch
    constexpr std::size_t most_chunks = 64 << 10;
    if (plan.order == schedule::look_back)
        return std::size_t{plan.shape.threads} * std::max(plan.shape.rows, posts_per_thread);
    return plan.order == schedule::chunks && device.is_host() && device.has_wide_atomics ? most_chunks : 0;
}

} // namespace

buffer reduce_tiles(const fold& items, const work_range& where, const launch_plan& plan,
                    backend::mem_flags flags) {
    buffer totals(where.queue, plan.blocks(where.size) * items.op.accumulator->size, nullptr, flags);
    launch_reduction(items, where, plan, totals);
    return totals;
}

buffer reduce_range(const fold& items, const work_range& where, backend::mem_flags flags) {
    return within_block_limits([&] {
        const launch_plan plan = plan_launch(where.queue, engine::reduce, items.measure(), where.size);
        const std::size_t tiles = plan.blocks(where.size);
        if (tiles <= most_gathered(where.queue.device().traits(), plan)) {
            const std::size_t bytes = items.op.accumulator->size;
            buffer total(where.queue, bytes, nullptr, flags);
            launch_reduction(items, where, plan, total,
                             status_board::of(where.queue).borrow(where.queue, tiles, bytes));
            return total;
        }
        if (tiles == 1) return reduce_tiles(items, where, plan, flags);
        const rehearsal next_level([&] { reduce_range(items, where, flags); });
        const buffer totals = reduce_tiles(items, where, plan);
        return reduce_range(fold_of_values(items.op, buffer_term(items.op.accumulator, totals)),
                            where.resized(tiles), flags);
    });
}

buffer reduce_again(const repeatable_call& call, std::size_t bytes, backend::mem_flags flags) {
    const backend::command_queue& queue = call.queue();
    const std::array scratch{buffer(queue, bytes, nullptr, flags),
                             status_board::of(queue).borrow(queue, call.blocks(), bytes)};
    call.repeat(scratch);
    return scratch.front();
}

vector_storage totals_by_partition(const fold& items, const layout& shape, backend::mem_flags flags) {
    std::vector<buffer> totals(shape.parts());
    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (shape.part_size(part) > 0) totals[part] = reduce_range(items, work_range::of(shape, part), flags);
    });
    return as_totals(std::move(totals), items.op.accumulator->size, shape);
}

vector_storage as_totals(std::vector<buffer> totals, std::size_t bytes, const layout& shape) {
    std::vector<std::size_t> counts(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part)
        counts[part] = shape.part_size(part) > 0 ? 1 : 0;
    return from_own_parts(bytes, layout::from_sizes(shape.queues, counts), std::move(totals));
}

std::vector<std::byte> summarise(const fold& items, const layout& shape) {
    require_unrecorded();
    return all_gather(totals_by_partition(items, shape, awaited_result));
}

} // namespace vex::detail
