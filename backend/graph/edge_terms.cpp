#include "graph/edge_terms.hpp"

#include "engines/for_each.hpp"
#include "graph/partitions.hpp"
#include "primitives/operands.hpp"

#include <vexil/permutation.hpp>

namespace vex::detail {
namespace {

using shared_storage = std::shared_ptr<const vector_storage>;

operand operand_of(const shared_storage& items) {
    return {.vector = items.get(), .owner = items};
}

shared_storage items_by_target(const graph_structure& whole, const term& items) {
    const auto copy = std::make_shared<vector_storage>(items.type()->size, whole.vertices);
    assign(vector_term(items.type(), *copy), items);
    return copy;
}

shared_storage items_by_slot(const graph_structure& whole, const term& items) {
    const queue_list& queues = whole.vertices.queues;
    std::optional<vector_storage> copies;
    if (queues.size() > 1)
        copies = whole.known.exchange(vector_term(items.type(), *items_by_target(whole, items)), queues);

    std::vector<std::size_t> slots;
    slots.reserve(whole.parts.size());
    for (const graph_part& part : whole.parts)
        slots.push_back(part.vertex_of_slot.size());
    const auto ordered =
        std::make_shared<vector_storage>(items.type()->size, layout::from_sizes(queues, slots));

    for_each_own_part(queues, [&](std::size_t part) {
        for_each(site::of(ordered->shape(), part), vector_term(items.type(), *ordered),
                 gather_term(buffer_term(type_of<vertex_id>(), whole.parts[part].vertex_of_slot()),
                             copies ? vector_term(items.type(), *copies) : items));
    });
    return ordered;
}

/// For each edge of the graph that is in the set, its target among the device's own vertices.
shared_storage own_targets(const edge_set& edges) {
    const auto targets =
        std::make_shared<vector<vertex_id>>(laid_out<vertex_id>(edges.parent().structure()->edges));
    for_each_own_part(targets->queue_list(), [&](std::size_t part) {
        vector<vertex_id> own = part_of(*targets, part);
        if (edges.selection() == nullptr) {
            vex::expand_segments(offsets_by_target(edges, part), own);
        } else if (const auto& [offsets, numbers] = edges.selection()->parts[part]; numbers.size() > 0) {
            permutation(numbers)(own) = rows_of_entries(offsets);
        }
    });
    return {targets, &targets->storage()};
}

} // namespace

term bind_edge_ends(const char* operation, const edge_set& edges, term values) {
    const graph_structure& whole = *edges.parent().structure();
    shared_storage targets;
    for (std::size_t n = 0; n < values.operands.size(); ++n) {
        const slot_role end = values.structure->slots[n].role;
        if (end != slot_role::edge_source && end != slot_role::edge_target) continue;

        const term items = *static_cast<const term*>(values.operands[n].value);
        layout_finder(operation)
            .size("vertices of the graph", whole.vertices.size())
            .input(end == slot_role::edge_source ? "argument of at_source" : "argument of at_target", items)
            .find_on(whole.vertices.queues);
        if (end == slot_role::edge_source) {
            values.operands[n - 1] = {.vector = &whole.slots.storage()};
            values.operands[n] = operand_of(items_by_slot(whole, items));
        } else {
            if (!targets) targets = own_targets(edges);
            values.operands[n - 1] = operand_of(targets);
            values.operands[n] = operand_of(items_by_target(whole, items));
        }
    }

    // As the target, the slots make every other vector follow the graph's partition.
    layout_finder(operation)
        .target("edges of the graph", lower(as_node(whole.slots)))
        .input("edge expression", values)
        .find();
    return values;
}

term edge_values_in(const edge_set& edges, const term& bound, std::size_t part) {
    term own = part_of(bound, edges.parent().structure()->edges, part);
    if (edges.selection() == nullptr) return own;
    return gather_term(lower(as_node(edges.selection()->parts[part].numbers)), own);
}

} // namespace vex::detail
