#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/segments/segment_operands.hpp"
#include "algorithms/segments/segments.hpp"
#include "graph/edge_terms.hpp"
#include "graph/partitions.hpp"
#include "runtime/exchange/shared_call.hpp"

namespace vex::detail {
namespace {

work_range whole_of(const vector_storage& items) {
    return work_range::of(items.shape(), 0);
}

/// Returns the values of one device's edges of the set.
vector_storage evaluate_edges(const edge_set& edges, const term& bound, std::size_t part,
                              const type_ref& type, vector_storage into) {
    for_each(whole_of(into), vector_term(type, into), edge_values_in(edges, bound, part));
    return into;
}

} // namespace

void gather_edges(const edge_set& edges, term values, const term& totals, const callable& op,
                  const void* identity) {
    const char* operation = "gather_edges";
    term bound = bind_edge_ends(operation, edges, std::move(values));
    alias_guard aliases;
    aliases.add_output(totals, reach::elsewhere);
    aliases.protect(bound, reach::elsewhere);

    const layout shape = layout_of(edges);
    shared_call(operation, shape.queues)
        .function(op.function)
        .value("the identity", *totals.type(), identity);
    const auto fold_rows = [&](const vector_storage& output) {
        for_each_own_part(shape.queues, [&](std::size_t part) {
            const vector<std::uint64_t>& offsets = offsets_by_target(edges, part);
            segments rows({operation, lower(as_node(offsets)), offsets.storage().shape()},
                          layout::share(offsets.queue_list(), shape.part_size(part)));
            reduce_segments(rows, edge_values_in(edges, bound, part), totals.type(), op, identity,
                            part_of(output, part));
        });
    };
    update_in_layout(operation, "vertices", edges.parent().structure()->vertices, totals, fold_rows);
}

void collect_edges(const edge_set& edges, term values, const term& collected) {
    const char* operation = "collect_edges";
    term bound = bind_edge_ends(operation, edges, std::move(values));
    alias_guard aliases;
    aliases.add_output(collected, reach::elsewhere);
    aliases.protect(bound, reach::elsewhere);

    const layout shape = layout_of(edges);
    pending_output result(operation, resizable_of(collected), shape);
    for_each_own_part(shape.queues, [&](std::size_t part) {
        evaluate_edges(edges, bound, part, collected.type(), part_of(result.storage(), part));
    });
    result.commit();
    hand_over(shape, {collected});
}

void scatter_edges(const edge_set& edges, term values, const term& stored) {
    const char* operation = "scatter_edges";
    if (edges.selection() != nullptr && vector_of(stored).shape().parts() == 0)
        throw error(
            "scatter_edges: the output has no size, so the edges outside the set would have no value");
    const term bound = bind_edge_ends(operation, edges, std::move(values));
    const type_ref& type = stored.type();
    const vector_storage scratch(type->size, layout_of(edges));

    const auto store = [&](const vector_storage& output) {
        for_each_own_part(scratch.shape().queues, [&](std::size_t part) {
            const vector_storage own = evaluate_edges(edges, bound, part, type, part_of(scratch, part));
            term target = buffer_term(type, output.part(part));
            if (edges.selection() != nullptr)
                target = gather_term(lower(as_node(edges.selection()->parts[part].numbers)), target);
            for_each(whole_of(own), target, vector_term(type, own));
        });
    };
    update_in_layout(operation, "edges", edges.parent().structure()->edges, stored, store);
}

} // namespace vex::detail
