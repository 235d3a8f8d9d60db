#include "graph/edge_terms.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "graph/partitions.hpp"

#include <vexil/graph/edge_ends.hpp>
#include <vexil/views/permutation.hpp>

namespace vex::detail {
namespace {

/// What an operand of at_source or at_target waits for.
struct edge_data final : preparation {
    edge_data(edge_side end, std::optional<term> given) : side(end), items(std::move(given)) {}
    void prepare(operand&, const layout&) const override {}

    edge_side side;
    std::optional<term>
        items; ///< of the vertices; none for the operand that says which vertex each edge reads
};

vector_storage items_by_target(const graph_structure& whole, const term& items) {
    const vector_storage copy(items.type()->size, whole.vertices);
    assign(vector_term(items.type(), copy), items);
    return copy;
}

vector_storage items_by_slot(const graph_structure& whole, const term& items) {
    const queue_list& queues = whole.vertices.queues;
    std::optional<vector_storage> copies;
    if (queues.size() > 1)
        copies = whole.known.exchange(vector_term(items.type(), items_by_target(whole, items)), queues);

    std::vector<std::size_t> slots;
    slots.reserve(whole.parts.size());
    for (const graph_part& part : whole.parts)
        slots.push_back(part.vertex_of_slot.size());
    const vector_storage ordered(items.type()->size, layout::from_sizes(queues, slots));

    for_each_own_part(queues, [&](std::size_t part) {
        for_each(work_range::of(ordered.shape(), part), vector_term(items.type(), ordered),
                 gather_term(buffer_term(type_of<vertex_id>(), whole.parts[part].vertex_of_slot()),
                             copies ? vector_term(items.type(), *copies) : items));
    });
    return ordered;
}

/// For each edge of the graph that is in the set, its target among the device's own vertices.
vector_storage own_targets(const edge_set& edges) {
    const auto targets = laid_out<vertex_id>(edges.parent().structure()->edges);
    for_each_own_part(targets.queue_list(), [&](std::size_t part) {
        vector<vertex_id> own = part_of(targets, part);
        if (edges.selection() == nullptr) {
            vex::expand_segments(offsets_by_target(edges, part), own);
        } else if (const auto& [offsets, numbers] = edges.selection()->parts[part]; numbers.size() > 0) {
            permutation(unchecked(numbers))(own) = rows_of_entries(offsets);
        }
    });
    return targets.storage();
}

} // namespace

expr edge_end_structure(const type_ref& item) {
    return make_node(
        node_kind::gather, item, "",
        {make_leaf(node_kind::vector, type_of<vertex_id>()), make_leaf(node_kind::vector, item)});
}

void add_edge_end(const collector& into, edge_side side, term items) {
    const missing_data missing{"at_source and at_target need an operator on a graph's edges"};
    into.operands.push_back({.data = missing,
                             .type = type_of<vertex_id>(),
                             .pending = std::make_shared<edge_data>(side, std::nullopt)});
    into.operands.push_back({.data = missing,
                             .type = items.type(),
                             .reads = reading::own_partition,
                             .has_hot_front = side == edge_side::source,
                             .pending = std::make_shared<edge_data>(side, items)});
}

term bind_edge_ends(const char* operation, const edge_set& edges, term values) {
    const graph_structure& whole = *edges.parent().structure();
    std::optional<vector_storage> targets;
    for (operand& bound : values.operands) {
        const auto wanted = std::dynamic_pointer_cast<const edge_data>(bound.pending);
        if (!wanted) continue;
        bound.pending = nullptr;
        const bool is_source = wanted->side == edge_side::source;
        if (!wanted->items) {
            if (!is_source && !targets) targets = own_targets(edges);
            bound.data = is_source ? whole.slots.storage() : *targets;
            continue;
        }
        term items = *wanted->items;
        layout_finder(operation)
            .size("vertices of the graph", whole.vertices.size())
            .input(is_source ? "argument of at_source" : "argument of at_target", items)
            .find_on(whole.vertices.queues);
        bound.data = is_source ? items_by_slot(whole, items) : items_by_target(whole, items);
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
