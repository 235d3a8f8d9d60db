// Most scatters go through distinct indices. One pass of atomics on a bit for each item proves that, at a
// fraction of the cost of the stores. Otherwise the values are sorted, stably, by their places, and each run
// updates one item.
#include "algorithms/each/scatter.hpp"

#include "algorithms/each/for_each.hpp"
#include "base/build_cache.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/fold.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/describe/complex_info.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

term stored_copy(const work_range& where, const type_ref& type, const term& items) {
    term copy = untyped_vector(type, where.queue, where.size).items();
    for_each(where, copy, items);
    return copy;
}

/// The vector that a target stores to.
term vector_behind(const term& target) {
    return vector_term(target.type(), *target.operands[origin_of(*target.structure).slot].vector());
}

/// The index in `vector` of each item of the target, whatever views and pointers lead there.
term places_in(const term& vector, term target, const type_ref& index) {
    const type_ref address = make_pointer_type(target.type(), address_space::global, constness::read_only);
    target.structure = make_node(node_kind::prefix, address, "&", {target.structure});
    return formula(index, "return item - first;", {{"item", target}, {"first", address_term(vector)}});
}

launch_plan plan_for(const work_range& where, const bound_recipe& kernel) {
    workload work{.held_item = sizeof(std::uint64_t)};
    kernel.measure(work);
    return plan_launch(where.queue, engine::for_each, work, where.size);
}

/// It gives up where the bits would cost more than a sort of the places.
bool are_known_distinct(const work_range& where, const term& places, std::size_t vector_size) {
    constexpr std::size_t free_bytes = 1 << 20;
    constexpr std::size_t bytes_per_item = 256;
    const std::size_t bytes = (1 + divide_up(vector_size, 32)) * sizeof(std::uint32_t);
    if (where.size > vector_size || bytes > free_bytes + bytes_per_item * where.size) return false;

    const buffer seen(where.queue, bytes);
    fill_zero(where.queue, seen);
    bound_recipe kernel;
    kernel.reader("place", type_of<std::uint64_t>(), places).include("device/find_repeats.cl");
    const launch_plan plan = plan_for(where, kernel);
    kernel.launch(where, plan, "find_repeats", plan.shape.tiles(where.size),
                  argument_list().add(where.size).add(vector_size).add(seen));
    std::uint32_t repeats = 0;
    seen.read_bytes(where.queue, 0, sizeof repeats, &repeats, completion::blocking);
    return repeats == 0;
}

function_ref folding_operator(const type_ref& type, std::string_view result) {
    return make_function({.name = "merge_updates",
                          .result = type,
                          .parameters = {{type, "a"}, {type, "b"}},
                          .body = formatted("return {};", result)});
}

/// An operator that makes one update of two, where the rule has one. Long runs are then folded in parallel.
function_ref merger_of(const update_rule* rule, const type_ref& item) {
    if (rule == nullptr) return folding_operator(item, "b");
    const type_ref& type = rule->step->type;
    const bool truncates = item->kind != type_kind::real && type->kind == type_kind::real;
    const bool is_number = type->is_arithmetic() && item->is_arithmetic() && !truncates;
    if (rule->symbol == "+" || rule->symbol == "-")
        return is_number || (type->component && type->id == item->id)
                   ? make_operator(standard_operator::sum, type)
                   : nullptr;
    const bool is_bitwise = rule->symbol == "&" || rule->symbol == "|" || rule->symbol == "^";
    return is_number && is_bitwise ? folding_operator(type, formatted("a {} b", rule->symbol)) : nullptr;
}

void update_runs(const work_range& where, const term& vector, const records& sorted,
                 const update_rule& rule) {
    const type_ref& item = vector.type();
    bound_recipe kernel;
    kernel.alias("item_t", item)
        .reader("place", type_of<std::uint64_t>(), sorted.keys)
        .reader("value", sorted.values->type(), *sorted.values)
        .reader("old", item, vector)
        .formula("updated", item, term(rule.step), {item, sorted.values->type()})
        .writer("target", item, vector)
        .include("device/update_runs.cl");
    const launch_plan plan = plan_for(where, kernel);
    kernel.launch(where, plan, "update_runs", plan.shape.tiles(where.size), argument_list().add(where.size));
}

void scatter_in_order(const work_range& where, const term& vector, const records& updates,
                      const update_rule* rule) {
    sort("assignment", updates, make_order(direction::ascending, updates.keys.type()));
    const function_ref merger = merger_of(rule, vector.type());
    if (!merger) return update_runs(where, vector, updates, *rule);

    const untyped_vector places(updates.keys.type(), where.queue);
    const untyped_vector totals(merger->result, where.queue);
    const std::size_t runs =
        reduce_by_key({updates.keys, *updates.values, {}, merger}, places.items(), totals.items());
    const term target = gather_term(places.items(), vector);
    if (rule == nullptr) return for_each(where.resized(runs), target, totals.items());

    // The step would convert a total to the type of one value, which may be too narrow for it.
    const type_ref& type = merger->result;
    const std::string symbol(rule->symbol);
    const std::vector<expr> sides{make_parameter(vector.type(), 0), make_parameter(type, 1)};
    const update_rule with_total{symbol, type->is_complex()
                                             ? make_complex_node(symbol, type, sides)
                                             : make_node(node_kind::infix, type, symbol, sides)};
    for_each(where.resized(runs), target, updated(target, totals.items(), &with_total));
}

void require_unrecorded_scatter() {
    if (records_work())
        throw error("record: a store through indices that may repeat must wait for a device, so it cannot be "
                    "recorded; "
                    "wrap the indices in vex::unchecked if they are distinct and in range");
}

} // namespace

bool may_repeat(const term& target) {
    const expr_node& root = *target.structure;
    if (root.kind == node_kind::vector) return false;
    if (root.kind == node_kind::tuple)
        return std::ranges::any_of(root.children,
                                   [](const expr& member) { return member->kind != node_kind::vector; }) &&
               std::ranges::any_of(columns_of(target), may_repeat);
    const item_origin origin = origin_of(root);
    if (origin.leaf == nullptr && origin.may_repeat)
        throw error(
            "assignment: the target's address is chosen among items whose indices may repeat; assign to each "
            "vector in turn, or wrap distinct indices in vex::unchecked");
    return origin.leaf != nullptr && (origin.may_repeat || target.operands[origin.slot].may_repeat);
}

term updated(const term& target, const term& value, const update_rule* rule) {
    if (rule == nullptr) return value;
    const term both = tuple_term({target, value});
    const auto describe = [&] {
        return make_node(node_kind::applied, rule->step->type, "",
                         {rule->step, target.structure, value.structure});
    };
    return {memoised(describe, rule->step->id, both.structure->id), both.operands};
}

// A bad index gives a place that means nothing, so the wait must come before any store.
term with_stored_places(const layout& shape, const term& target) {
    require_unrecorded_scatter();
    const work_range where = work_range::of(shape, 0);
    std::vector<term> columns = columns_of(target);
    std::vector<term> places;
    std::vector<term> stored;
    for (term& column : columns) {
        const term vector = vector_behind(column);
        const type_ref& index = index_type_for(where.queue, vector_of(vector).size());
        places.push_back(places_in(vector, column, index));
        stored.push_back(untyped_vector(index, where.queue, where.size).items());
        column = gather_term(stored.back(), vector);
        column.operands.back().may_repeat = true;
    }
    for_each(where, join_columns(stored), join_columns(places));
    where.queue.finish();
    return target.structure->kind == node_kind::tuple ? tuple_term(columns) : columns.front();
}

void scatter(const layout& shape, const term& target, const term& value, const update_rule* rule) {
    require_unrecorded_scatter();
    const work_range where = work_range::of(shape, 0);
    const term vector = vector_behind(target);
    const std::size_t size = vector_of(vector).size();
    const term places = places_in(vector, target, type_of<std::uint64_t>());
    if (are_known_distinct(where, places, size)) return for_each(where, target, updated(target, value, rule));

    const term keys = stored_copy(where, index_type_for(where.queue, size), places);
    where.queue.finish(); // reports a bad index
    const term values = stored_copy(
        where, rule != nullptr ? width_for(*value.structure, *target.type()) : target.type(), value);
    scatter_in_order(where, vector, {keys, values}, rule);
}

} // namespace vex::detail
