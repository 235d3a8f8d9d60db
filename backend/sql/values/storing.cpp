#include "sql/values/storing.hpp"

#include "algorithms/each/for_each.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/compaction.hpp>

#include <numeric>

namespace vex::detail::sql {
namespace {

// Every device takes 128 arguments.
constexpr std::size_t kernel_weight = 112;
constexpr std::size_t light_weight = 30;

std::size_t weight_of(const term* items) {
    return std::max<std::size_t>(items->operands.size(), items->structure->calls / 2);
}

void store_together(const work_range& rows, std::span<term* const> expressions) {
    std::vector<term> values;
    std::vector<term> targets;
    for (term* items : expressions) {
        const untyped_vector vector(items->type(), rows.queue, rows.size);
        values.push_back(std::exchange(*items, items_of(vector)));
        targets.push_back(vector.items());
    }
    for_each(rows, join_columns(targets), fused(join_columns(values)));
}

} // namespace

term fused(term items) {
    constexpr unsigned calls_per_real_call = 16;
    expr_node cheaper = *items.structure;
    cheaper.calls /= calls_per_real_call;
    cheaper.id = hasher().add(cheaper.id).add(cheaper.calls).finish(); // descriptions are memoised by it
    items.structure = std::make_shared<const expr_node>(std::move(cheaper));
    return items;
}

void store(const work_range& rows, const std::vector<term*>& expressions) {
    std::vector<term*> batch;
    std::size_t weight = 0;
    for (term* items : expressions) {
        if (items->structure->kind == node_kind::vector) continue;
        const std::size_t own = weight_of(items) + 1;
        if (weight + own > kernel_weight && !batch.empty()) {
            store_together(rows, std::exchange(batch, {}));
            weight = 0;
        }
        batch.push_back(items);
        weight += own;
    }
    if (!batch.empty()) store_together(rows, batch);
}

void fit_one_kernel(const work_range& rows, const std::vector<term*>& expressions) {
    constexpr std::size_t room = kernel_weight - light_weight;
    while (std::transform_reduce(expressions.begin(), expressions.end(), std::size_t{0}, std::plus(),
                                 weight_of) > room)
        store(rows, {std::ranges::max(expressions, {}, weight_of)});
}

term lightened(const work_range& rows, term items) {
    if (weight_of(&items) > light_weight) store(rows, {&items});
    return items;
}

column lightened(const work_range& rows, column items) {
    items.items = lightened(rows, std::move(items.items));
    if (items.wholes) items.wholes = lightened(rows, std::move(*items.wholes));
    return items;
}

untyped_vector stored(const work_range& rows, const term& items) {
    const untyped_vector vector(items.type(), rows.queue, rows.size);
    for_each(rows, vector.items(), fused(items));
    return vector;
}

untyped_vector rows_where(const work_range& rows, const term& condition) {
    const untyped_vector chosen(type_of<row_index>(), rows.queue);
    if (rows.size > 0) copy_if(row_numbers(rows.size), fused(condition), chosen.items());
    return chosen;
}

term marked_rows(const work_range& rows, const work_range& index_rows, const term& indices) {
    const untyped_vector marks(type_of<int>(), rows.queue, rows.size);
    fill_zero(rows.queue, marks.memory());
    for_each(index_rows, formula(type_of<int>(), "return atomic_xchg(marks + i, 1);",
                                 {{"marks", marks.address()}, {"i", indices}}));
    return items_of(marks);
}

} // namespace vex::detail::sql
