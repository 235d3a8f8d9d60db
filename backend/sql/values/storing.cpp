#include "sql/values/storing.hpp"

#include "algorithms/each/for_each.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/compaction.hpp>
#include <vexil/compiled/algorithms/fold.hpp>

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

untyped_vector zeros_for(const work_range& rows) {
    const untyped_vector zeros(type_of<row_index>(), rows.queue, rows.size);
    fill_zero(rows.queue, zeros.memory());
    return zeros;
}

void raise_marks(const untyped_vector& marked, const work_range& index_rows, const term& indices,
                 const term& marks) {
    for_each(index_rows, fused(formula(type_of<int>(), "return mark > 0 && atomic_max(marked + i, mark);",
                                       {{"marked", marked.address()},
                                        {"i", indices},
                                        {"mark", converted(type_of<int>(), marks)}})));
}

// The scan reads one size more than there is, so the last is given twice.
untyped_vector offsets_of(const work_range& rows, const term& sizes) {
    if (rows.size == 0) return uploaded(rows.queue, std::vector<std::uint64_t>{0});
    const untyped_vector offsets(type_of<std::uint64_t>(), rows.queue, rows.size + 1);
    const term places =
        formula(offsets.type(), "return min(i, last);",
                {{"i", indices(rows.size + 1)}, {"last", scalar_of<std::uint64_t>(rows.size - 1)}});
    const std::uint64_t zero = 0;
    scan(scan_kind::exclusive, fused(converted(offsets.type(), gather_term(places, sizes))), offsets.items(),
         make_operator(standard_operator::sum, offsets.type()), &zero);
    return offsets;
}

std::uint64_t last_offset(const untyped_vector& offsets) {
    std::uint64_t last = 0;
    offsets.read(offsets.size() - 1, 1, &last);
    return last;
}

// The complement turns the order round, so that one kernel finds both.
std::optional<range> measured_bounds(const work_range& rows, const column& integers) {
    const type_ref& type = type_of<std::int64_t>();
    const auto greatest = [&](std::int64_t flipped) {
        const term items = formula(
            type, formatted("return {} ? {} : a ^ flipped;", null_test(integers, "a"), null_text(type)),
            {{"a", integers.items}, {"flipped", scalar_of(flipped)}, {"i", row_numbers(rows.size)}});
        std::int64_t found = std::numeric_limits<std::int64_t>::min();
        reduce(fused(items), type, make_operator(standard_operator::maximum, type), nullptr, {rows.queue},
               &found);
        return found ^ flipped;
    };
    const range bounds{greatest(-1), greatest(0)};
    return bounds.least <= bounds.most ? std::optional(bounds) : std::nullopt;
}

} // namespace vex::detail::sql
