#include "algorithms/each/for_each.hpp"

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/types.hpp>

namespace vex::detail {
namespace {

template <class AddSource>
void store_each(const work_range& where, const term& target, const type_ref& type, item_weight weight,
                const AddSource& add_source) {
    if (where.size == 0) return;

    within_block_limits([&] {
        bound_recipe kernel;
        add_source(kernel.alias("value_t", type));
        kernel.writer("target", type, target);
        workload work{.held_item = type->size};
        kernel.measure(work);
        launch_plan plan = plan_launch(where.queue, engine::for_each, work, where.size);
        const bool in_chunks = plan.order == schedule::chunks;

        if (weight == item_weight::heavy) {
            plan.shape = {.threads = plan.shape.threads};
            plan.chunk_items = in_chunks ? 32 : 0;
        }

        kernel.include(in_chunks ? "device/for_each_chunks.cl" : "device/for_each_tiles.cl");
        argument_list arguments;
        arguments.add(where.size);
        if (in_chunks) arguments.add(plan.chunk_items);
        kernel.launch(where, plan, in_chunks ? "for_each_chunks" : "for_each_tiles", plan.blocks(where.size),
                      arguments);
    });
}

} // namespace

void for_each(const work_range& where, const term& target, const term& value, item_weight weight) {
    store_each(where, target, target.type(), weight,
               [&](bound_recipe& kernel) { kernel.reader("value", target.type(), value); });
}

void for_each(const work_range& where, const term& target, const type_ref& type, const bound_recipe& source) {
    store_each(where, target, type, item_weight::light, [&](bound_recipe& kernel) { kernel.append(source); });
}

void for_each(const work_range& where, term value, item_weight weight) {
    static const immortal<expr> nowhere{make_node(node_kind::discard, type_of<int>(), "", {})};
    value.structure = make_node(node_kind::discard, type_of<int>(), "", {value.structure});
    for_each(where, term(*nowhere), value, weight);
}

untyped_vector evaluated(const backend::command_queue& queue, const term& value) {
    untyped_vector items(value.type(), queue, properties_of(value).second);
    for_each({queue, 0, 0, items.size()}, items.items(), value);
    return items;
}

} // namespace vex::detail
