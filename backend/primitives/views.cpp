#include "core/concat.hpp"
#include "runtime/formula.hpp"

#include <vexil/detail/primitives.hpp>
#include <vexil/detail/view_primitives.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <cstddef>

namespace vex::detail {
namespace {

std::optional<std::size_t> size_given_by(const slot& place, const operand& bound) {
    if (place.gathered) return std::nullopt;
    if (place.leaf == node_kind::vector) return bound.vector->size();
    if (place.leaf != node_kind::position || bound.length == operand::no_length) return std::nullopt;
    if (bound.length == 0 && place.role != slot_role::view_position) return std::nullopt;
    return bound.length;
}

} // namespace

type_ref slice_type(std::size_t rank) {
    const type_ref axis_type =
        make_record_type("vex_axis", sizeof(axis), alignof(axis),
                         {{"length", type_of<std::size_t>(), offsetof(axis, length), {}},
                          {"stride", type_of<std::ptrdiff_t>(), offsetof(axis, stride), {}}});
    return make_record_type(
        concat("vex_slice", rank), sizeof(std::size_t) + rank * sizeof(axis), alignof(axis),
        {{"start", type_of<std::size_t>(), 0, {}}, {"axes", axis_type, sizeof(std::size_t), {rank}}});
}

expr slice_index_structure(std::size_t rank) {
    std::string body = "ulong item = slice.start;\n";
    for (std::size_t k = rank - 1; k > 0; --k) {
        const std::string along = concat("slice.axes[", k, "]");
        body += concat("    item += i % ", along, ".length * ", along, ".stride;\n    i /= ", along,
                       ".length;\n");
    }
    body += "    return item + i * slice.axes[0].stride;";

    const type_ref& index = type_of<std::size_t>();
    const term position{make_leaf(node_kind::position, index, slot_role::view_position), {}};
    const term slice{make_leaf(node_kind::scalar, slice_type(rank)), {}};
    return formula(index, std::move(body), {{"i", position}, {"slice", slice}}).structure;
}

std::optional<std::size_t> size_of_source(const char* operation, const char* reader, const expr_node& source,
                                          const operand* operands) {
    std::optional<std::size_t> found;
    for (const slot& place : source.slots) {
        const std::optional<std::size_t> size = size_given_by(place, *operands++);
        if (found && size && *found != *size)
            throw error(concat(operation, ": ", reader, " reads vectors of ", *found, " and ", *size,
                               " items; the sizes must match"));
        if (size) found = size;
    }
    return found;
}

void require_items(const char* operation, std::size_t needed, std::optional<std::size_t> size) {
    if (size && needed > *size)
        throw error(concat(operation, ": it reaches item ", needed - 1, ", but its source has only ", *size,
                           " items"));
}

void require_indices_within(const term& index, const term& source) {
    const auto size_of = [](const term& items) {
        return size_of_source("permutation", "it", *items.structure, items.operands.data());
    };
    const std::optional<std::size_t> size = size_of(source);
    if (!size || size_of(index).value_or(0) == 0 || index.structure->has_effects) return;

    const type_ref& type = type_of<std::size_t>();
    std::size_t highest = 0;
    reduce(converted(type, index), type, make_operator(standard_operator::maximum, type), nullptr,
           properties_of(source).first, &highest);
    if (highest >= *size)
        throw error(concat("permutation: an index is ", static_cast<std::ptrdiff_t>(highest),
                           ", but its source has ", *size, " items"));
}

std::pair<queue_list, std::size_t> properties_of(const term& items) {
    queue_list queues;
    std::optional<std::size_t> size;
    for (std::size_t n = 0; n < items.operands.size(); ++n) {
        const operand& bound = items.operands[n];
        if (bound.vector != nullptr && bound.vector->shape().parts() == 0) continue;
        if (bound.vector != nullptr && queues.empty()) queues = bound.vector->shape().queues;
        if (!size) size = size_given_by(items.structure->slots[n], bound);
    }
    return {std::move(queues), size.value_or(0)};
}

} // namespace vex::detail
