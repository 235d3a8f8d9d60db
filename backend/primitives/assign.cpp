#include "engines/for_each.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/deferred.hpp"
#include "primitives/operands.hpp"
#include "primitives/repartition.hpp"
#include "runtime/buffer.hpp"

#include <vexil/detail/primitives.hpp>

namespace vex::detail {
namespace {

void evaluate_into(term target, term value, const queue_list& queues) {
    const std::optional<std::size_t> deferred = compute_all_but_one(target, value, queues);
    layout_finder operands("assignment");
    layout shape = operands.target("target", target).input_with_effects("expression", value).find(queues);
    if (!queues.empty() && shape.parts() > 0) {
        require_same_contexts("enqueue", shape.queues, queues);
        shape.queues = queues;
    }
    operands.size_targets(shape);

    alias_guard aliases(shape.queues);
    aliases.add_output(target, reach::own_index);
    aliases.protect(value, reach::own_index);
    aliases.protect_target(target);
    if (deferred) return value.operands[*deferred].deferred->assign(shape, target, value, *deferred);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(site::of(shape, part), target, value);
}

} // namespace

void assign(term target, term value, const queue_list& queues) {
    if (target.structure->kind != node_kind::tuple)
        return evaluate_into(std::move(target), std::move(value), queues);
    with_one_partition(target,
                       [&](const term& targets) { evaluate_into(targets, std::move(value), queues); });
}

} // namespace vex::detail
