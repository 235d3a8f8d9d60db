#include "algorithms/fold/totals.hpp"

#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/deferred.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/indexed_fold.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/arrays.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/views.hpp>

#include <algorithm>
#include <atomic>

namespace vex::detail {
namespace {

constexpr const char* total_name = "reduce";

/// One member of a scalar that is a struct.
term scalar_member(const term& whole, std::size_t number) {
    const auto describe = [&] {
        const field_info& member = whole.type()->fields[number];
        const function_ref pick = make_function({.name = "member_of",
                                                 .result = member.type,
                                                 .parameters = {{whole.type(), "whole"}},
                                                 .body = formatted("return whole.{};", member.name)});
        return make_call(pick, member.type, {whole.structure});
    };
    return {memoised(describe, whole.structure->id, number), whole.operands};
}

/// Folds tuples, each member under its own operator.
function_ref operators_side_by_side(std::span<const function_ref> operators,
                                    std::span<const type_ref> types) {
    hasher id;
    for (std::size_t n = 0; n < operators.size(); ++n)
        id.add(operators[n]->id).add(types[n]->id);
    const auto describe = [&] {
        const type_ref all = make_tuple_type({types.begin(), types.end()});
        function_info both{.name = "fold_each",
                           .result = all,
                           .parameters = {{all, "a"}, {all, "b"}},
                           .body = "",
                           .facts = {.commutes = true}};
        for (std::size_t n = 0; n < operators.size(); ++n) {
            both.body += formatted("a.m{0} = fold{0}(a.m{0}, b.m{0});\n", n);
            both.dependencies.push_back({formatted("fold{}", n), operators[n]});
            both.facts.commutes = both.facts.commutes && operators[n]->facts.commutes;
        }
        both.body += "return a;";
        return make_function(std::move(both));
    };
    return memoised(describe, id.finish());
}

/// The fold of the partitions' totals, on each of the queues.
term fold_on_each(const fold_operator& op, std::vector<buffer> totals, const layout& shape,
                  const queue_list& queues) {
    const type_ref& type = op.accumulator;
    const auto result = std::make_shared<resident_value>();
    result->made_by = resident_value::origin::fold;
    if (shape.parts() == 1 && queues == shape.queues && !is_remote(queues.front())) {
        result->copies.push_back({queues.front(), std::move(totals.front())});
        return resident_term(type, result);
    }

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

/// Returns the fold of `values` on each of the queues, or an empty term if there are no items.
term fold_in_one_pass(const fold_operator& op, term values, const queue_list& queues, term stored_to,
                      term stored) {
    const bool stores = stored_to.structure != nullptr;
    const auto feed = has_axes(values) ? nullptr : take_feed(stored_to, stored, values);
    layout_finder operands(stores ? "assignment" : total_name);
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

bool reaches_root_by_arithmetic(const expr_node& node, std::size_t slot) {
    if (node.children.empty()) return true;
    if (!node.wiring.empty() || (node.kind != node_kind::infix && node.kind != node_kind::prefix))
        return false;
    const bool is_left = slot < node.children.front()->slots;
    return node.type->is_arithmetic() &&
           reaches_root_by_arithmetic(*node.children[is_left ? 0 : 1],
                                      is_left ? slot : slot - node.children[0]->slots);
}

} // namespace

pending_total::pending_total(term items, const total_kind& kind, callable op, std::uint64_t number)
    : items_(std::move(items)), kind_(kind), number_(number), accumulator_(kind.accumulator),
      op_(std::move(op)) {}

const type_ref& pending_total::widen_for(const type_info& output) const {
    if (!op_->facts.is_sum || kind_.finish) return kind_.result;
    if (const type_ref wider = accumulator_for(accumulator_, output); wider->id != accumulator_->id) {
        accumulator_ = wider;
        op_ = make_operator(standard_operator::sum, wider);
    }
    return accumulator_;
}

void pending_total::run(const queue_list& queues) const {
    if (result_.structure) return;
    if (kind_.by == total_kind::method::fold) return fold_together({this}, queues, {}, {});
    find_index(queues);
}

void pending_total::find_index(const queue_list& queues) const {
    term keys = items_;
    const layout shape = layout_finder(total_name).input("expression", keys).find(queues);
    if (shape.size() == 0) throw error("reduce: there are no items, so none is the least or the greatest");

    const bool is_least = kind_.by == total_kind::method::least_index;
    const fold items =
        indexed_fold(keys, op_, is_least ? order_end::least : order_end::greatest, shape.size());
    std::vector<buffer> totals(shape.parts());
    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (shape.part_size(part) > 0)
            totals[part] = reduce_range(items, work_range::of(shape, part), backend::MEM_READ_WRITE);
    });
    result_ = scalar_member(fold_on_each(items.op, std::move(totals), shape, queues), 0);
}

void pending_total::take_result(term total) const {
    result_ = kind_.finish ? apply_function(kind_.finish, {std::move(total)}) : std::move(total);
}

void pending_total::take_identity() const {
    if (kind_.identity == nullptr)
        throw error("reduce: there are no items, and the operator has no known identity");
    result_ = scalar_term(kind_.result, kind_.identity);
}

void pending_total::prepare(operand& bound, const layout& call) const {
    run(call.queues);
    if (result_.structure->kind == node_kind::scalar && result_.type()->id == bound.type->id)
        bound.data = result_.operands.front().data;
    else
        bound.data = resident_formula(result_, resident_value::origin::fold);
}

void fold_together(const total_list& totals, const queue_list& queues, term stored_to, term stored) {
    short_list<function_ref, 4> operators;
    short_list<type_ref, 4> types;
    std::vector<term> columns;
    shared_call call(total_name, queues);
    for (const pending_total* total : totals) {
        call.function(total->op_.function);
        operators.push_back(total->op_.function);
        types.push_back(total->accumulator_);
        columns.push_back(total->items_);
    }
    const bool is_alone = totals.size() == 1;
    const callable op =
        is_alone ? totals.front()->op_
                 : operators_side_by_side({operators.data(), operators.size()}, {types.data(), types.size()});
    const term all =
        fold_in_one_pass(plain_operator(is_alone ? types.front() : op->result, op),
                         is_alone ? std::move(columns.front()) : with_shared_loads(tuple_term(columns)),
                         queues, std::move(stored_to), std::move(stored));
    for (std::size_t n = 0; n < totals.size(); ++n) {
        if (all.structure)
            totals[n]->take_result(is_alone ? all : scalar_member(all, n));
        else
            totals[n]->take_identity();
    }
}

void widen_sums(term& value, const type_ref& output) {
    for (std::size_t slot = 0; slot < value.operands.size(); ++slot) {
        const pending_total* total = total_in(value.operands[slot]);
        if (total == nullptr || !reaches_root_by_arithmetic(*value.structure, slot)) continue;
        const type_ref& wider = total->widen_for(*output);
        if (wider->id == value.operands[slot].type->id) continue;
        term leaf = resident_term(wider, nullptr);
        leaf.operands.front() = value.operands[slot];
        leaf.operands.front().type = wider;
        value = with_leaf_replaced(value, slot, leaf);
    }
}

bool go_in_step(const term& a, const term& b) {
    if (has_axes(a) || has_axes(b)) return false;
    const auto [queues, size] = properties_of(a);
    return properties_of(b) == std::pair(queues, size) && !queues.empty();
}

// An assignment that needs more care than its own index gives is left to assign().
bool can_store_while_folding(const term& stored_to, const term& stored) {
    if (has_axes(stored_to) || has_axes(stored)) return false;
    const expr_node& target = *stored_to.structure;
    const auto is_vector = [](const expr& column) { return column->kind == node_kind::vector; };
    if (target.kind == node_kind::tuple ? !std::ranges::all_of(target.children, is_vector)
                                        : !is_vector(stored_to.structure))
        return false;
    const auto is_unsized = [](const operand& bound) { return bound.vector()->shape().parts() == 0; };
    const layout& first = vector_of(stored_to).shape();
    const auto is_unlike_first = [&](const operand& bound) {
        return !is_unsized(bound) && bound.vector()->shape().offsets != first.offsets;
    };
    alias_guard aliases;
    aliases.add_output(stored_to, reach::own_index);
    return !stored.structure->has_effects && std::ranges::none_of(stored_to.operands, is_unlike_first) &&
           !aliases.outputs_collide() && !aliases.is_pointed_to_by(stored) &&
           fits_one_kernel(stored_to.structure, stored.structure);
}

function_ref make_finish(const type_ref& accumulator, const type_ref& result, std::string_view totals) {
    const auto value_at = [](const std::string& path, char kind) {
        return kind == 'c' ? formatted("{0}.first + {0}.second", path) : path;
    };
    std::string body;
    if (totals.size() == 1 && accumulator->fields.size() == 2 &&
        accumulator->fields[0].type->id == result->id) {
        body = formatted("return {};", value_at("total", totals.front()));
    } else {
        body = formatted("{} lanes;\n", result->name);
        std::string rest = "total";
        for (std::size_t lane = 0; lane < result->lane_count(); ++lane, rest += ".second")
            body +=
                formatted("lanes.{} = {};\n", lane_name(*result, lane),
                          lane >= totals.size()
                              ? "0"
                              : value_at(lane + 1 < totals.size() ? rest + ".first" : rest, totals[lane]));
        body += "return lanes;";
    }
    return make_function(
        {.name = "finish_total", .result = result, .parameters = {{accumulator, "total"}}, .body = body});
}

void add_item_count(const collector& into, const type_ref& real, const term& items) {
    const auto count = static_cast<double>(items_in(shape_of(total_name, items)));
    const auto narrow = static_cast<float>(count);
    into.add_scalar(real, real->size == sizeof count ? static_cast<const void*>(&count) : &narrow);
}

// Numbers leave room for the components of a multivector.
std::uint64_t new_total_number() {
    static std::atomic<std::uint64_t> numbers = 0;
    return numbers.fetch_add(1 << 16, std::memory_order_relaxed);
}

void add_total(const collector& into, term items, const total_kind& kind, callable op, std::uint64_t number) {
    const auto is_copy = [&](const operand& earlier) {
        return total_in(earlier) != nullptr && total_in(earlier)->number() == number;
    };
    if (const auto earlier = std::ranges::find_if(into.operands, is_copy); earlier != into.operands.end())
        return into.operands.push_back(
            {.data = resident_data(), .type = kind.result, .pending = earlier->pending});
    into.operands.push_back(
        {.data = resident_data(),
         .type = kind.result,
         .pending = std::make_shared<pending_total>(std::move(items), kind, std::move(op), number)});
}

} // namespace vex::detail
