// Assignments to device scalars, alone or tied to those of vectors.
#include "algorithms/axes/shapes.hpp"
#include "runtime/exchange/exchange.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/totals.hpp"
#include "algorithms/scalars/homes.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/context.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Those of the first operand that has any.
queue_list queues_within(const term& value) {
    for (const operand& bound : value.operands) {
        queue_list found;
        if (const pending_total* total = total_in(bound)) {
            found = queues_within(total->items());
        } else if (const resident_value* scalar = resident_in(bound)) {
            found = scalar->meant_for.empty() ? queues_within(scalar->formula) : scalar->meant_for;
            for (const auto& [queue, memory] : scalar->copies)
                found.push_back(queue);
        } else if (bound.vector() != nullptr) {
            found = bound.vector()->shape().queues;
        }
        if (!found.empty()) return found;
    }
    return {};
}

struct scalar_change {
    scalar_change(const scalar_storage& scalar, term given)
        : target(*scalar.shared()), value(std::move(given)) {
        scalar_homes::note_use(scalar.shared());
        if (has_axes(value) && items_in(shape_of("assignment", value)) == 1) take_lone_item();
        if (target.queues.empty()) target.queues = queues_within(value);
        if (target.queues.empty() && !is_plain_copy()) target.queues = current_context().queue();
        widen_sums(value, target.type);
    }

    /// Of an array, such as a fold along all its axes.
    void take_lone_item() {
        const vector_storage item = stored_array("assignment", target.type, value);
        if (target.queues.empty()) target.queues = item.shape().queues;
        value = resident_term(target.type, resident_of(share_with_all(item, target.queues), resident_value::origin::fold));
    }

    /// The folds that have not run by now run alone.
    resident_data resolve() {
        for (operand& bound : value.operands)
            if (total_in(bound) != nullptr)
                std::exchange(bound.pending, nullptr)->prepare(bound, {target.queues, {}});
        return resolve_scalar(target.type, target.queues, std::move(value), target.value.get());
    }

    bool is_plain_copy() const {
        return value.structure->kind == node_kind::scalar && value.type()->id == target.type->id &&
               !value.operands.front().pending;
    }

    bool reads_vectors() const {
        return std::ranges::any_of(value.operands,
                                   [](const operand& bound) { return bound.vector() != nullptr; });
    }

    scalar_state& target;
    term value;
};

/// The folds that can run in one pass with the stores, if there are any, or else with each other.
total_list partners_among(std::span<const scalar_change> changes, const term& stored_to, const term& stored) {
    total_list partners;
    const auto is_needed_first = [&](const pending_total* total) {
        return std::ranges::count(stored.operands, total, total_in) > 0;
    };
    const term* leader = stored_to.structure ? &stored : nullptr;
    for (const scalar_change& change : changes) {
        for (const operand& bound : change.value.operands) {
            const pending_total* total = total_in(bound);
            if (total == nullptr || !total->can_share_pass() || is_needed_first(total)) continue;
            if (std::ranges::count(partners, total) > 0) continue;
            if (leader == nullptr) leader = &total->items();
            if (leader == &total->items() || go_in_step(*leader, total->items())) partners.push_back(total);
        }
    }
    return partners;
}

void assign_together(std::span<scalar_change> changes, term stored_to, term stored) {
    const queue_list& queues = changes.front().target.queues;
    const auto needs_own_steps = [&](const scalar_change& change) {
        return change.reads_vectors() || change.target.queues != queues;
    };
    bool has_stores = stored_to.structure != nullptr;
    if (std::ranges::none_of(changes, needs_own_steps) &&
        (!has_stores || can_store_while_folding(stored_to, stored))) {
        const total_list partners = partners_among(changes, stored_to, stored);
        for (const scalar_change& change : changes)
            for (const operand& bound : change.value.operands)
                if (const pending_total* total = total_in(bound);
                    total && std::ranges::count(partners, total) == 0)
                    total->run(queues);
        if (!partners.empty()) {
            fold_together(partners, queues, std::exchange(stored_to, {}), std::exchange(stored, {}));
            has_stores = false;
        }
    }

    short_list<resident_data, 2> values;
    for (scalar_change& change : changes)
        values.push_back(change.resolve());
    if (has_stores && stored.structure->kind != node_kind::tuple)
        assign(std::move(stored_to), std::move(stored));
    else if (has_stores)
        assign_in_groups(std::move(stored_to), std::move(stored), {});
    for (std::size_t n = 0; n < changes.size(); ++n)
        changes[n].target.value = std::move(values[n]);
}

} // namespace

void scalar_storage::assign(term value) const {
    scalar_change change(*this, std::move(value));
    assign_together({&change, 1}, {}, {});
}

void assign_tied(std::span<tied_target> targets, const term& values) {
    std::vector<term> columns = columns_of(values);
    std::vector<scalar_change> changes;
    std::vector<term> stored_to;
    std::vector<term> stored;
    for (std::size_t c = 0; c < targets.size(); ++c) {
        if (targets[c].scalar != nullptr) {
            changes.emplace_back(*targets[c].scalar, std::move(columns[c]));
        } else {
            stored_to.push_back(std::move(targets[c].vector));
            stored.push_back(std::move(columns[c]));
        }
    }
    if (stored.empty()) return assign_together(changes, {}, {});
    assign_together(changes, join_columns(stored_to), join_columns(stored));
}

} // namespace vex::detail
