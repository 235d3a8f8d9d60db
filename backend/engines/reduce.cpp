#include "engines/reduce.hpp"

#include "runtime/exchange.hpp"
#include "runtime/ranks.hpp"

namespace vex::detail {

buffer reduce_tiles(const fold& items, const site& where, const launch_plan& plan, backend::mem_flags flags) {
    const std::size_t tiles = plan.shape.tiles(where.size);
    buffer totals(where.queue, tiles * items.op.accumulator->size, nullptr, flags);

    const bool in_chunks = plan.order == schedule::chunks;
    fragment kernel = items.code();
    kernel.constant("HAS_INIT", 0).include(in_chunks ? "device/reduce_chunks.cl" : "device/reduce_tiles.cl");
    std::move(kernel).launch(where, plan, in_chunks ? "reduce_chunks" : "reduce_tiles", tiles,
                             argument_list().add(where.size).add(totals));
    return totals;
}

buffer reduce_site(const fold& items, const site& where, backend::mem_flags flags) {
    const launch_plan plan = plan_launch(where.queue, engine::reduce, items.measure(), where.size);
    const std::size_t tiles = plan.shape.tiles(where.size);
    if (tiles == 1) return reduce_tiles(items, where, plan, flags);
    const buffer totals = reduce_tiles(items, where, plan);
    return reduce_site(fold_of_values(items.op, buffer_term(items.op.accumulator, totals)),
                       where.resized(tiles), flags);
}

std::vector<std::byte> summarise(const fold& items, const layout& shape) {
    std::vector<buffer> totals(shape.parts());
    std::vector<std::size_t> counts(shape.parts());
    for (std::size_t part = 0; part < shape.parts(); ++part) {
        if (shape.part_size(part) == 0) continue;
        if (!is_remote(shape.queues[part])) totals[part] = reduce_site(items, site::of(shape, part));
        counts[part] = 1;
    }
    return all_gather(from_own_parts(items.op.accumulator->size, layout::from_sizes(shape.queues, counts),
                                     std::move(totals)));
}

} // namespace vex::detail
