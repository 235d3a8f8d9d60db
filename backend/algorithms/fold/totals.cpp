#include "algorithms/fold/totals.hpp"

#include "algorithms/each/deferred.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/exact_total.hpp"
#include "algorithms/fold/indexed_fold.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/arrays.hpp>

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
    if (op_->facts.is_exact_sum) return find_exact_sum(queues);
    if (kind_.by == total_kind::method::fold) return fold_together({this}, queues, {});
    find_index(queues);
}

void pending_total::find_exact_sum(const queue_list& queues) const {
    const exact_rule rule(total_name, op_, accumulator_);
    shared_call(total_name, queues).function(op_.function);
    term items = std::move(items_);
    const layout shape = layout_finder(total_name).input("expression", items).find(queues);
    if (shape.size() == 0) return take_identity();
    result_ = resident_term(rule.real(), resident_of(exact_total(rule, items, shape, nullptr, queues),
                                                     resident_value::origin::fold));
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

void fold_together(const total_list& totals, const queue_list& queues, pass_stores stores) {
    short_list<function_ref, 4> operators;
    short_list<type_ref, 4> types;
    std::vector<term> columns;
    shared_call call(total_name, queues);
    for (const pending_total* total : totals) {
        call.function(total->op_.function);
        operators.push_back(total->op_.function);
        types.push_back(total->accumulator_);
        columns.push_back(std::move(total->items_));
    }
    const bool is_alone = totals.size() == 1;
    const callable op =
        is_alone ? totals.front()->op_
                 : operators_side_by_side({operators.data(), operators.size()}, {types.data(), types.size()});
    const term all = fold_in_one_pass(is_alone ? types.front() : op->result, op,
                                      is_alone ? std::move(columns.front()) : tuple_term(columns), queues,
                                      std::move(stores));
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
