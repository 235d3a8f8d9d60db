#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/run_starts.hpp"
#include "runtime/exchange/ranks.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

namespace vex::detail {

void adjacent_difference(term input, const type_ref& type, const term& output, const type_ref& result,
                         const callable& op) {
    const char* operation = "adjacent_difference";
    layout_finder operands(operation);
    const layout shape = operands.target("output", output).input("input", input).find();
    shared_call(operation, shape.queues).function(op.function);
    operands.size_targets(shape);
    if (shape.size() == 0) return;

    alias_guard aliases;
    aliases.add_output(output, reach::own_index);
    aliases.protect(input, reach::elsewhere);

    const term items = input.type()->id == type->id ? input : converted(type, input);
    const run_starts neighbours(items, shape);
    bound_recipe source = neighbours.readers(items);
    source.constant("CHEAP_KEYS", items.structure->calls == 0)
        .function("difference", type, op)
        .include("parts/difference_source.cl");
    for_each_own_part(shape.queues, [&](std::size_t part) {
        for_each(work_range::of(shape, part), output, result, source);
    });
}

} // namespace vex::detail
