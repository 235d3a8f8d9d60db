#include "engines/for_each.hpp"

namespace vex::detail {

void for_each(const site& where, const term& target, const term& value) {
    if (where.size == 0) return;

    fragment kernel;
    kernel.alias("value_t", target.type())
        .reader("value", target.type(), value)
        .writer("target", target.type(), target);
    workload work{.held_item = target.type()->size};
    kernel.measure(work);
    launch_plan plan = plan_launch(where.queue, engine::for_each, work, where.size);
    const bool in_chunks = plan.order == schedule::chunks;

    // An item that folds many is work enough, and there may be few of them to go round.
    if (value.structure->has_folds)
        plan.shape = {.threads = plan.shape.threads, .rows = in_chunks ? 32U : 1U};

    kernel.include(in_chunks ? "device/for_each_chunks.cl" : "device/for_each_tiles.cl");
    std::move(kernel).launch(where, plan, in_chunks ? "for_each_chunks" : "for_each_tiles",
                             plan.shape.tiles(where.size), argument_list().add(where.size));
}

} // namespace vex::detail
