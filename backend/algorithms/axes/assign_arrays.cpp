#include "algorithms/axes/assign_arrays.hpp"

#include "algorithms/axes/all_pairs.hpp"
#include "algorithms/axes/strided.hpp"
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/scatter.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

using array_rules = std::span<const update_rule>;

bool has_maps(const term& items) {
    return std::ranges::any_of(items.operands,
                               [](const operand& bound) { return bound.map || bound.is_computed; });
}

/// Whether each vector that is read in step has the same partitions as this.
bool lies_like(const term& items, const layout& shape) {
    return shape.parts() < 2 || std::ranges::all_of(
                                    items.operands,
                                    [&](const operand& bound) {
                                        return bound.vector() == nullptr ||
                                               !(bound.is_in_step() || is_mapped(bound)) ||
                                               bound.vector()->shape().offsets == shape.offsets;
                                    });
}

bool is_dense(const term& items, std::size_t size) {
    return std::ranges::all_of(items.operands, [&](const operand& bound) {
        return !is_mapped(bound) ||
               (bound.map->is_identity() && (bound.vector() == nullptr || bound.vector()->size() == size));
    });
}

term without_maps(term dense, std::size_t size) {
    for (operand& bound : dense.operands) {
        if (!is_mapped(bound)) continue;
        if (bound.vector() == nullptr) bound.data = position_data{0, size};
        bound.map = nullptr;
        bound.reads = reading::own_item;
    }
    return dense;
}

bool are_vectors(const term& target) {
    const auto is_vector = [](const expr& column) { return column->kind == node_kind::vector; };
    return is_vector(target.structure) || (target.structure->kind == node_kind::tuple &&
                                           std::ranges::all_of(target.structure->children, is_vector));
}

/// Vectors for the target's items.
term scratch_for(const term& target, const layout& shape) {
    std::vector<term> columns = columns_of(target);
    for (term& column : columns)
        column = vector_term(column.type(), {column.type()->size, shape});
    return target.structure->kind == node_kind::tuple ? tuple_term(columns) : columns.front();
}

/// Both terms are dissolved.
void store_dissolved(const term& target, term value, const array_call& call) {
    const bool has_columns = target.structure->kind == node_kind::tuple;
    for (const operand& bound : value.operands)
        if (!has_columns && bound.is_computed && is_mapped(bound) &&
            computed_array::of(bound)->store_fused(target, value, call))
            return;
    make_ready("assignment", value, call.queues, call.size);

    const layout& own = target.operands.front().vector()->shape();
    const bool is_flat = is_dense(target, call.size) && is_dense(value, call.size) &&
                         lies_like(target, own) && lies_like(value, own);
    if (is_flat) {
        const term flat = without_maps(value, call.size);
        if (!has_maps(flat)) return assign(without_maps(target, call.size), flat, call.queues);
    }

    // The devices of a slab are those of its first target, so any other must be the same part of its own
    // vector.
    alias_guard aliases;
    aliases.add_output(target, reach::own_index);
    const auto goes_with_first = [&](const operand& bound) {
        return *bound.map == *target.operands.front().map;
    };
    const bool are_together =
        own.parts() == 1 || (lies_like(target, own) && std::ranges::all_of(target.operands, goes_with_first));
    if (are_together && !aliases.outputs_collide() && !aliases.endangers(value) &&
        store_strided(target, value, call.size, call.queues))
        return;

    const layout shape =
        own.size() == call.size ? layout{call.queues, own.offsets} : row_layout(call.queues, call.shape);
    const term kept = dissolved(scratch_for(target, shape), index_map::dense(call.size).merged());
    store_dissolved(kept, value, call);
    const std::vector<term> targets = columns_of(target);
    const std::vector<term> values = columns_of(kept);
    for (std::size_t c = 0; c < targets.size(); ++c)
        store_dissolved(targets[c], values[c], call);
}

/// Serves the few targets that only the flat kernels can store to: it takes them to the first device, and
/// back.
void store_on_first_device(const term& target, const term& value, array_rules rules, const array_call& call) {
    const auto gathered = [&](term items) {
        for (operand& bound : items.operands) {
            if (bound.vector() == nullptr) continue;
            const vector_storage copy(bound.type->size,
                                      layout::from_sizes({call.queues.front()}, {bound.vector()->size()}));
            send_items(*bound.vector(), bound.vector()->shape(), copy);
            bound.data = copy;
        }
        return items;
    };
    const term kept = scratch_for(rules.empty() ? target : value, row_layout(call.queues, call.shape));
    assign(kept, value, call.queues);
    const std::vector<term> targets = columns_of(target);
    const std::vector<term> values = columns_of(kept);
    for (std::size_t c = 0; c < targets.size(); ++c) {
        const term near = gathered(targets[c]);
        update(near, gathered(values[c]), rules.empty() ? rules : rules.subspan(c, 1));
        const std::size_t slot = origin_of(*near.structure).slot;
        const vector_storage& changed = *near.operands[slot].vector();
        send_items(changed, changed.shape(), *targets[c].operands[slot].vector());
    }
}

/// Applies the function to each column of a value, and to the same of the target.
template <class Change>
term by_column(const term& target, const term& value, const Change& change) {
    if (target.structure->kind != node_kind::tuple) return change(target, value, 0);
    const std::vector<term> targets = columns_of(target);
    std::vector<term> values = columns_of(value);
    for (std::size_t c = 0; c < values.size(); ++c)
        values[c] = change(targets[c], values[c], c);
    return tuple_term(values);
}

/// The vectors that have no queues yet take those of the rest.
queue_list size_targets(const term& target, const term& value, const array_shape& shape,
                        const queue_list& given) {
    queue_list queues = first_queues({&target, &value});
    if (!given.empty()) require_same_contexts("enqueue", queues, given);
    for (const std::size_t slot : stored_slots(*target.structure)) {
        vector_storage items = *target.operands[slot].vector();
        if (items.shape().parts() > 0 || !target.operands[slot].is_in_step()) continue;
        require_old_items(items, value);
        items.allocate(layout::share(queues, items_in(shape)));
    }
    return given.empty() ? queues : given;
}

} // namespace

bool assign_arrays(term& target, term& value, array_rules rules, const queue_list& queues) {
    if (value.structure->has_locals)
        keep_outer_temporaries(value, shape_among("assignment", target.operands));
    const std::optional<array_shape> shape = settle(target, value);
    const operand& first = target.operands.front();
    if (!shape || (!has_maps(target) && !has_maps(value) &&
                   (!are_vectors(target) || lies_like(value, first.vector()->shape()))))
        return false;

    const array_call call{size_targets(target, value, *shape, queues), *shape, items_in(*shape)};
    if (call.size == 0) return true;
    value = by_column(target, value, [](const term& stored, const term& column, std::size_t) {
        return with_wide_sums(column, *stored.type());
    });
    compute_arrays(target, call.queues);
    if (target.structure->has_effects || value.structure->has_effects) return false;

    const index_map whole = index_map::dense(call.size).merged();
    term stored = dissolved(target, whole);
    if (may_repeat(target) || !are_vectors(stored)) {
        if (call.queues.size() == 1 || !has_maps(target)) return false;
        store_on_first_device(target, value, rules, call);
        return true;
    }
    make_ready("assignment", stored, call.queues, call.size);
    term items = dissolved(value, whole);
    if (!rules.empty()) {
        alias_guard aliases;
        aliases.add_output(stored, reach::own_index);
        if (aliases.outputs_collide()) {
            if (call.queues.size() > 1) store_on_first_device(target, value, rules, call);
            return call.queues.size() > 1;
        }
        items = by_column(stored, items, [&](const term& old, const term& column, std::size_t c) {
            return updated(old, column, &rules[c]);
        });
    }
    store_dissolved(stored, std::move(items), call);
    return true;
}

void assign_by_columns(term targets, term values, const queue_list& queues) {
    const std::optional<array_shape> shape = settle(targets, values);
    if (!shape) return assign(targets, values, queues);
    const std::vector<term> stored = columns_of(targets);
    const std::vector<term> items = columns_of(values);
    const std::vector<term> kept =
        columns_of(scratch_for(targets, row_layout(first_queues({&targets, &values}), *shape)));
    for (std::size_t c = 0; c < kept.size(); ++c)
        assign(kept[c], items[c], queues);
    for (std::size_t c = 0; c < kept.size(); ++c)
        assign(stored[c], kept[c], queues);
}

void flatten(const char* operation, term& items) {
    if (items.structure->has_locals) keep_outer_temporaries(items, std::nullopt);
    settle(operation, items);
    compute_arrays(items);
    const queue_list queues = queues_in(items);
    if (!has_maps(items) || items.structure->has_effects) return;
    const std::optional<array_shape> shape = shape_among(operation, columns_of(items).front().operands);
    if (!shape || items_in(*shape) == 0) return;

    const std::size_t size = items_in(*shape);
    if (const term direct = dissolved(items, index_map::dense(size).merged());
        is_dense(direct, size) && !has_maps(without_maps(direct, size))) {
        items = without_maps(direct, size);
    } else if (queues.size() > 1) {
        const term kept = scratch_for(storable(items), layout::share(queues, size));
        assign(kept, items);
        items = items.structure->kind == node_kind::tuple ? kept : converted(items.type(), kept);
    }
}

} // namespace vex::detail
