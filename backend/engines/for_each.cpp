#include "engines/for_each.hpp"

#include "runtime/ranks.hpp"

#include <vexil/types.hpp>

namespace vex::detail {

void for_each(const site& where, const term& target, const term& value, item_weight weight) {
    if (where.size == 0 || is_remote(where.queue)) return;

    fragment kernel;
    kernel.alias("value_t", target.type())
        .reader("value", target.type(), value)
        .writer("target", target.type(), target);
    workload work{.held_item = target.type()->size};
    kernel.measure(work);
    launch_plan plan = plan_launch(where.queue, engine::for_each, work, where.size);
    const bool in_chunks = plan.order == schedule::chunks;

    if (weight == item_weight::heavy || value.structure->has_folds)
        plan.shape = {.threads = plan.shape.threads, .rows = in_chunks ? 32U : 1U};

    kernel.include(in_chunks ? "device/for_each_chunks.cl" : "device/for_each_tiles.cl");
    kernel.launch(where, plan, in_chunks ? "for_each_chunks" : "for_each_tiles", plan.shape.tiles(where.size),
                  argument_list().add(where.size));
}

void for_each(const site& where, term value, item_weight weight) {
    static const immortal<expr> nowhere{make_node(node_kind::discard, type_of<int>(), "", {})};
    value.structure = make_node(node_kind::discard, type_of<int>(), "", {value.structure});
    for_each(where, {*nowhere, {}}, value, weight);
}

} // namespace vex::detail
