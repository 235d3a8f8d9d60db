// Assignments to device scalars, alone or tied to those of vectors.
#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/totals.hpp"
#include "algorithms/scalars/homes.hpp"
#include "runtime/exchange/exchange.hpp"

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
        value = resident_term(target.type,
                              resident_of(share_with_all(item, target.queues), resident_value::origin::fold));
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
total_list partners_among(std::span<const scalar_change> changes, const pass_stores& stores) {
    total_list partners;
    const auto is_needed_first = [&](const pending_total* total) {
        return std::ranges::count(stores.value.operands, total, total_in) > 0;
    };
    const term* leader = stores ? &stores.value : nullptr;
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

void assign_together(std::span<scalar_change> changes, pass_stores stores) {
    const queue_list& queues = changes.front().target.queues;
    const auto needs_own_steps = [&](const scalar_change& change) {
        return change.reads_vectors() || change.target.queues != queues;
    };
    if (std::ranges::none_of(changes, needs_own_steps) && (!stores || can_store_while_folding(stores))) {
        const total_list partners = partners_among(changes, stores);
        for (const scalar_change& change : changes)
            for (const operand& bound : change.value.operands)
                if (const pending_total* total = total_in(bound);
                    total && std::ranges::count(partners, total) == 0)
                    total->run(queues);
        if (!partners.empty()) fold_together(partners, queues, std::exchange(stores, {}));
    }

    short_list<resident_data, 2> values;
    for (scalar_change& change : changes)
        values.push_back(change.resolve());
    if (stores && fits_one_kernel(stores.target.structure, stores.value.structure))
        assign(std::move(stores.target), std::move(stores.value));
    else if (stores)
        assign_in_groups(std::move(stores.target), std::move(stores.value), {});
    for (std::size_t n = 0; n < changes.size(); ++n)
        changes[n].target.value = std::move(values[n]);
}

/// Makes the copies of a fold in several columns one.
void unite_totals(std::span<tied_column> columns) {
    short_list<const operand*, 4> firsts;
    for (tied_column& column : columns) {
        for (operand& bound : column.value.operands) {
            if (total_in(bound) == nullptr) continue;
            const auto first =
                std::ranges::find(firsts, total_in(bound)->number(),
                                  [](const operand* earlier) { return total_in(*earlier)->number(); });
            if (first != firsts.end())
                bound.pending = (*first)->pending;
            else
                firsts.push_back(&bound);
        }
    }
}

} // namespace

void scalar_storage::assign(term value) const {
    scalar_change change(*this, std::move(value));
    assign_together({&change, 1}, {});
}

void assign_tied(std::span<tied_column> columns) {
    unite_totals(columns);
    std::vector<scalar_change> changes;
    std::vector<term> targets;
    std::vector<term> values;
    for (auto& [scalar, vector, value] : columns) {
        if (scalar != nullptr) {
            changes.emplace_back(*scalar, std::move(value));
        } else {
            targets.push_back(std::move(vector));
            values.push_back(std::move(value));
        }
    }
    pass_stores stores;
    if (targets.size() == 1) stores = {std::move(targets.front()), std::move(values.front())};
    if (targets.size() > 1) stores = {tuple_term(targets), tuple_term(values)};
    assign_together(changes, std::move(stores));
}

} // namespace vex::detail
