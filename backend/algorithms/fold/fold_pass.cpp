#include "algorithms/fold/fold_pass.hpp"

#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/deferred.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "terms/resident_value.hpp"

#include <vexil/compiled/algorithms/arrays.hpp>
#include <vexil/compiled/algorithms/assign.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// The first vector that gives the term its size, or null.
const operand* leading_vector(const term& items) {
    const auto leads = [](const operand& bound) { return bound.vector() != nullptr && bound.is_in_step(); };
    const auto found = std::ranges::find_if(items.operands, leads);
    return found == items.operands.end() ? nullptr : &*found;
}

/// Whether it has only scalars and whole arrays of that shape, and so may be taken as flat.
bool is_dense_in(const term& items, const array_shape& shape) {
    return std::ranges::all_of(items.operands, [&](const operand& bound) {
        if (bound.vector() == nullptr)
            return !bound.shape && !bound.map && !std::holds_alternative<position_data>(bound.data);
        return bound.reads == reading::own_item && !bound.map && !bound.is_computed && bound.shape &&
               *bound.shape == shape;
    });
}

bool have_like_axes(const term& a, const term& b) {
    if (!has_axes(a) && !has_axes(b)) return true;
    const operand* const leader = leading_vector(a);
    return leader != nullptr && leader->shape && is_dense_in(a, *leader->shape) &&
           is_dense_in(b, *leader->shape);
}

term lone_total(const type_ref& type, const backend::command_queue& queue, buffer total) {
    auto result = std::make_shared<resident_value>();
    result->made_by = resident_value::origin::fold;
    result->copies.push_back({queue, std::move(total)});
    return resident_term(type, std::move(result));
}

/// The items of a pass that does more than fold. `feed` may be null, and `stored_to` empty.
fold fused_fold(const fold_operator& op, const term& values, const term& stored_to, const term& stored,
                const item_feed* feed) {
    const type_ref& type = op.accumulator;
    const bool stores = stored_to.structure != nullptr;
    fold items{op, {}, widest_column(type), type->size};
    items.op.facts.is_sum = false;
    bound_recipe& source = items.source;
    source.constant("STORES", stores).constant("IS_FED", feed != nullptr);
    if (feed != nullptr) {
        items.fed_pack = feed->chunk_pack;
        items.fed_bytes = feed->read_bytes;
        source.formula("value_of", type, values, {feed->type});
        if (stores) source.formula("stored_of", stored_to.type(), stored, {feed->type});
        source.append(feed->code);
    } else {
        source.reader("value", type, values).reader("stored", stored_to.type(), stored);
    }
    if (stores) source.alias("stored_t", stored_to.type()).writer("target", stored_to.type(), stored_to);
    source.include("parts/fused_source.cl");
    return items;
}

term plan_and_fold(const fold_operator& op, term values, const queue_list& queues, term stored_to,
                   term stored) {
    const bool stores = stored_to.structure != nullptr;
    const auto feed = has_axes(values) ? nullptr : take_feed(stored_to, stored, values);
    layout_finder operands(stores ? "assignment" : "reduce");
    if (stores) operands.assigned("target", stored_to).input("expression", stored);
    const layout shape = operands.input(stores ? "fold" : "expression", values).find(queues);
    operands.size_targets(shape);
    if (shape.size() == 0) return {};

    alias_guard aliases;
    if (stores) {
        aliases.add_output(stored_to, reach::own_index);
        aliases.protect(stored, reach::own_index);
        aliases.protect(values, reach::own_index);
    }
    if (feed) {
        replace_fed_leaves(values);
        replace_fed_leaves(stored);
    }
    if (stores) {
        values = with_shared_loads(std::move(values));
        stored = with_shared_loads(std::move(stored));
    }

    std::vector<buffer> totals(shape.parts());
    const auto fold_partition = [&](const work_range& where, const item_feed* fed) {
        totals[where.part] = reduce_range(stores || feed ? fused_fold(op, values, stored_to, stored, fed)
                                                         : fold_of_values(op, values),
                                          where, backend::MEM_READ_WRITE);
    };
    if (feed)
        feed->feed(shape, aliases,
                   [&](const work_range& where, const item_feed& fed) { fold_partition(where, &fed); });
    else
        for_each_own_part(shape.queues, [&](std::size_t part) {
            if (shape.part_size(part) > 0) fold_partition(work_range::of(shape, part), nullptr);
        });
    return fold_on_each(op, std::move(totals), shape, queues);
}

} // namespace

bool go_in_step(const term& a, const term& b) {
    const operand* const of_a = leading_vector(a);
    const operand* const of_b = leading_vector(b);
    return of_a != nullptr && of_b != nullptr && of_a->vector()->size() == of_b->vector()->size() &&
           of_a->vector()->shape().queues == of_b->vector()->shape().queues && have_like_axes(a, b);
}

// An assignment that needs more care than its own index gives is left to assign().
bool can_store_while_folding(const pass_stores& stores) {
    const auto& [target, value] = stores;
    const auto is_vector = [](const expr& column) { return column->kind == node_kind::vector; };
    const bool is_tuple = target.structure->kind == node_kind::tuple;
    if (is_tuple ? !std::ranges::all_of(target.structure->children, is_vector) : !is_vector(target.structure))
        return false;
    if (value.structure->has_effects || !have_like_axes(target, value)) return false;

    const auto is_unlike_first = [&](const operand& bound) {
        const layout& own = bound.vector()->shape();
        return own.parts() > 0 && own.offsets != vector_of(target).shape().offsets;
    };
    alias_guard aliases;
    aliases.add_output(target, reach::own_index);
    return std::ranges::none_of(target.operands, is_unlike_first) && !aliases.outputs_collide() &&
           !aliases.is_pointed_to_by(value) && fits_one_kernel(target.structure, value.structure);
}

term fold_in_one_pass(const type_ref& type, const callable& op, term values, const queue_list& queues,
                      pass_stores stores) {
    if (stores || values.structure->kind == node_kind::tuple)
        for (term* const each : {&values, &stores.target, &stores.value})
            for (operand& bound : each->operands)
                bound.shape = nullptr;

    call_signature signature(type->id);
    signature.add(op);
    for (const term* const each : {&values, &stores.target, &stores.value})
        signature.add(*each);
    if (queues.size() != 1 || signature.queue() == nullptr || *signature.queue() != queues.front())
        signature.refuse();
    repeatable_call call(signature, reduction_scratch);
    if (call.is_known())
        return lone_total(type, queues.front(), reduce_again(call, type->size, backend::MEM_READ_WRITE));

    if (values.structure->kind == node_kind::tuple) values = with_shared_loads(std::move(values));
    term total = plan_and_fold(plain_operator(type, op), std::move(values), queues, std::move(stores.target),
                               std::move(stores.value));
    call.learn();
    return total;
}

term fold_on_each(const fold_operator& op, std::vector<buffer> totals, const layout& shape,
                  const queue_list& queues) {
    const type_ref& type = op.accumulator;
    if (shape.parts() == 1 && queues == shape.queues && ranks_of(queues).size() == 1 &&
        !is_remote(queues.front()))
        return lone_total(type, queues.front(), std::move(totals.front()));

    const auto result = std::make_shared<resident_value>();
    result->made_by = resident_value::origin::fold;
    const vector_storage all = share_with_all(as_totals(std::move(totals), type->size, shape), queues);
    const fold items = fold_of_values(op, vector_term(type, all));
    for (std::size_t part = 0; part < queues.size(); ++part) {
        buffer total = all.part(part);
        if (all.shape().part_size(part) > 1)
            on_owner(queues[part], [&] {
                total = reduce_range(items, work_range::of(all.shape(), part), backend::MEM_READ_WRITE);
            });
        result->copies.push_back({queues[part], total.resized(type->size)});
    }
    return resident_term(type, result);
}

} // namespace vex::detail
