#include "algorithms/fold/reduce_engine.hpp"

#include "launch/status_board.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"

namespace vex::detail {
namespace {

/// With a board, `totals` gets the one total of all the tiles.
void launch_reduction(const fold& items, const work_range& where, const launch_plan& plan,
                      const buffer& totals, const status_board::lease& board = {}) {
    const bool in_chunks = plan.order == schedule::chunks;
    bound_recipe kernel = items.code();
    kernel.constant("HAS_INIT", 0)
        .constant("GATHERS", board.epoch != 0)
        .include(in_chunks ? "device/reduce_chunks.cl" : "device/reduce_tiles.cl");
    argument_list arguments;
    arguments.add(where.size).add(totals);
    if (in_chunks)
        arguments.add(plan.chunk_items);
    else
        arguments.add(board.words).add(board.epoch);
    kernel.launch(where, plan, in_chunks ? "reduce_chunks" : "reduce_tiles", plan.blocks(where.size),
                  arguments);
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
        if (plan.order == schedule::look_back && tiles <= std::size_t{plan.shape.threads} * plan.shape.rows) {
            const std::size_t bytes = items.op.accumulator->size;
            buffer total(where.queue, bytes, nullptr, flags);
            launch_reduction(items, where, plan, total,
                             status_board::of(where.queue).take(where.queue, tiles, bytes));
            return total;
        }
        if (tiles == 1) return reduce_tiles(items, where, plan, flags);
        const buffer totals = reduce_tiles(items, where, plan);
        return reduce_range(fold_of_values(items.op, buffer_term(items.op.accumulator, totals)),
                            where.resized(tiles), flags);
    });
}

std::vector<std::byte> summarise(const fold& items, const layout& shape) {
    std::vector<buffer> totals(shape.parts());
    std::vector<std::size_t> counts(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        if (shape.part_size(part) == 0) continue;
        on_owner(shape.queues[part],
                 [&] { totals[part] = reduce_range(items, work_range::of(shape, part)); });
        counts[part] = 1;
    }
    return all_gather(from_own_parts(items.op.accumulator->size, layout::from_sizes(shape.queues, counts),
                                     std::move(totals)));
}

} // namespace vex::detail
