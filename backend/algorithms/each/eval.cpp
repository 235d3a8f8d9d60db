#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

layout requested_layout(layout_finder& operands, const term& value, const layout& where) {
    if (where.offsets.size() != where.parts() + 1 || where.offsets.front() != 0 ||
        !std::ranges::is_sorted(where.offsets))
        throw error(formatted(
            "eval: the partition has {} offsets for {} queues; it must have one more, and rise from 0",
            where.offsets.size(), where.parts()));

    const layout found = operands.size("partition", where.size()).find_on(where.queues);
    const auto is_in_step = [](const operand& bound) {
        return bound.vector() != nullptr && bound.is_in_step();
    };
    if (std::ranges::any_of(value.operands, is_in_step) && found.offsets != where.offsets)
        throw error("eval: the vectors are partitioned differently; pass the partition() of one of them");
    return where;
}

} // namespace

void evaluate(term value, const std::optional<layout>& where) {
    layout_finder operands("eval");
    operands.input_with_effects("expression", value);
    const layout shape = where ? requested_layout(operands, value, *where) : operands.find();

    alias_guard aliases(shape.queues);
    aliases.add_effects(value);
    aliases.protect(value, reach::own_index);
    for_each_own_part(shape.queues, [&](std::size_t part) { for_each(work_range::of(shape, part), value); });
}

} // namespace vex::detail
