#include "core/concat.hpp"
#include "engines/for_each.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/operands.hpp"

#include <vexil/detail/view_primitives.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

layout requested_layout(layout_finder& operands, const term& value, const layout& where) {
    if (where.offsets.size() != where.parts() + 1 || where.offsets.front() != 0 ||
        !std::ranges::is_sorted(where.offsets))
        throw error(concat("eval: the partition has ", where.offsets.size(), " offsets for ", where.parts(),
                           " queues; it must have one more, and rise from 0"));

    const layout found = operands.size("partition", where.size()).find_on(where.queues);
    const auto is_in_step = [](const slot& place) {
        return place.leaf == node_kind::vector && !place.gathered;
    };
    if (std::ranges::any_of(value.structure->slots, is_in_step) && found.offsets != where.offsets)
        throw error("eval: the vectors are partitioned differently; pass the partition() of one of them");
    return where;
}

} // namespace

void evaluate(term value, const std::optional<layout>& where) {
    layout_finder operands("eval");
    operands.input_with_effects("expression", value);
    const layout shape = where ? requested_layout(operands, value, *where) : operands.find();

    alias_guard aliases(shape.queues);
    aliases.add_output(value, reach::own_index);
    aliases.protect(value, reach::own_index);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(site::of(shape, part), value);
}

} // namespace vex::detail
