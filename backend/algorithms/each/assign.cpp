#include "algorithms/axes/assign_arrays.hpp"
#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/deferred.hpp"
#include "algorithms/each/for_each.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/each/scatter.hpp"
#include "algorithms/fold/totals.hpp"
#include "base/text.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

using update_rules = std::span<const update_rule>;

void store(const layout& shape, const term& target, const term& value) {
    for_each_own_part(shape.queues,
                      [&](std::size_t part) { for_each(work_range::of(shape, part), target, value); });
}

void store_column(const layout& shape, const term& target, const term& value, const update_rule* rule) {
    if (may_repeat(target)) return scatter(shape, target, value, rule);
    store(shape, target, updated(target, value, rule));
}

/// Evaluates every value, and only then stores the columns, one after another.
void store_in_two_steps(const layout& shape, const term& target, const term& value, update_rules rules) {
    const std::vector<term> targets = columns_of(target);
    std::vector<term> values = columns_of(rules.empty() ? target : value);
    for (std::size_t c = 0; c < values.size(); ++c) {
        const type_ref type = width_for(*values[c].structure, *targets[c].type());
        values[c] = vector_term(type, {type->size, shape});
    }
    store(shape, value.structure->kind == node_kind::tuple ? tuple_term(values) : values.front(), value);
    for (std::size_t c = 0; c < targets.size(); ++c)
        store_column(shape, targets[c], values[c], rules.empty() ? nullptr : &rules[c]);
}

void evaluate_into(term& target, term& value, update_rules rules, const queue_list& queues) {
    if ((has_axes(target) || has_axes(value)) && assign_arrays(target, value, rules, queues)) return;
    const bool is_plain = rules.empty() && !may_repeat(target);
    const auto [deferred, slot] = is_plain ? take_deferred(target, value) : deferral{};

    layout_finder operands("assignment");
    const layout shape =
        operands.assigned("target", target).input_with_effects("expression", value).find_enqueued(queues);
    if (shape.parts() == 0)
        for (const std::size_t slot : stored_slots(*target.structure))
            require_old_items(*target.operands[slot].vector(), value);
    operands.size_targets(shape);
    if (shape.size() == 0) return;

    alias_guard aliases(shape.queues);
    aliases.add_output(target, reach::own_index);
    aliases.protect_target(target);

    if (target.structure->has_effects && !is_plain) {
        aliases.protect(value, reach::own_index);
        target = with_stored_places(shape, target);
    }

    // A function may write through a pointer, so what that points to cannot be replaced by a copy.
    const bool has_columns = target.structure->kind == node_kind::tuple;
    if (aliases.is_pointed_to_by(value) || (has_columns && (!is_plain || aliases.outputs_collide()))) {
        if (deferred) deferred->prepare(value.operands[slot], shape);
        return store_in_two_steps(shape, target, value, rules);
    }
    aliases.protect(value, reach::own_index);
    if (deferred) return deferred->assign(shape, target, value, slot);
    if (is_plain) return store(shape, target, value);
    store_column(shape, target, value, rules.data());
}

} // namespace

void assign(term target, term value, const queue_list& queues) {
    call_signature signature({});
    if (!queues.empty()) signature.refuse();
    signature.add(target);
    signature.add(value);
    repeat_or_do(signature, [&] {
        widen_sums(value, target.type());
        if (target.structure->kind != node_kind::tuple)
            evaluate_into(target, value, {}, queues);
        else
            with_one_partition(target, [&](term targets) { evaluate_into(targets, value, {}, queues); });
    });
}

// Columns that name no item twice need no care, and stay one kernel.
void update(term target, term value, update_rules rules, const queue_list& queues) {
    if (target.structure->kind != node_kind::tuple) return evaluate_into(target, value, rules, queues);
    alias_guard aliases;
    aliases.add_output(target, reach::own_index);
    if (has_axes(target) || has_axes(value) || may_repeat(target) || aliases.outputs_collide())
        return with_one_partition(target,
                                  [&](term targets) { evaluate_into(targets, value, rules, queues); });

    const std::vector<term> targets = columns_of(target);
    std::vector<term> values = columns_of(value);
    for (std::size_t c = 0; c < values.size(); ++c)
        values[c] = updated(targets[c], values[c], &rules[c]);
    assign_in_groups(std::move(target), tuple_term(values), queues);
}

void copy_items(const vector_storage& from, vector_storage& to) {
    if (to.shape().parts() == 0) return to.copy_from(from);
    if (from.size() != to.size())
        throw error(
            formatted("assignment: {} items in the target but {} in the vector; a sub-range or a component "
                      "keeps its size",
                      to.size(), from.size()));
    if (from.size() == 0 || from == to) return;
    require_same_contexts("assignment", to.shape().queues, from.shape().queues);
    vector_storage source = from;
    if (share_memory(from, to)) (source = vector_storage(from.item_bytes())).copy_from(from);
    send_items(source, source.shape(), to);
}

void swap_items(vector_storage& a, vector_storage& b) {
    if (!a.is_fixed() && !b.is_fixed()) return a.trade_contents(b);
    if (a.size() != b.size())
        throw error(formatted("swap: {} items and {}; a sub-range or a component keeps its size", a.size(),
                              b.size()));
    vector_storage kept(a.item_bytes());
    kept.copy_from(a);
    copy_items(b, a);
    copy_items(kept, b);
}

} // namespace vex::detail
