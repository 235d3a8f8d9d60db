#include "algorithms/fft/fft_array.hpp"

#include "algorithms/each/aliasing.hpp"
#include "algorithms/fft/fft_across.hpp"
#include "algorithms/fft/flat_terms.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// The same shares of a batch, for rows of another size.
layout with_row_items(layout shape, std::size_t old_items, std::size_t new_items) {
    for (std::size_t& offset : shape.offsets)
        offset = offset / old_items * new_items;
    return shape;
}

bool keeps_rows_whole(const layout& shape, std::size_t row_items) {
    return std::ranges::all_of(shape.offsets, [&](std::size_t offset) { return offset % row_items == 0; });
}

std::size_t first_transformed(const fft_problem& problem) {
    std::size_t axis = 0;
    while (!problem.transforms(axis))
        ++axis;
    return axis;
}

/// The problem for so many transforms of its batch.
fft_problem share_of(fft_problem problem, std::size_t count) {
    for (std::size_t axis = 0; axis < first_transformed(problem); ++axis)
        problem.axes[axis].length = axis == 0 ? count : 1;
    return problem;
}

} // namespace

fft_array::fft_array(const char* operation, fft_problem problem, const type_ref& real, term source)
    : computed_array(problem.gives_reals() ? real : fft_types(real).complex, problem.result_shape(),
                     {std::move(source)}),
      operation_(operation), problem_(std::move(problem)), types_(real) {}

term fft_array::leaf(const char* operation, const fft_problem& problem, const type_ref& real,
                     const term& source) {
    auto array = std::make_shared<const fft_array>(operation, problem, real, source);
    term made(make_leaf(node_kind::vector, array->type));
    add({made.operands}, std::move(array));
    return made;
}

bool fft_array::is_same_as(const computed_array& other) const {
    const auto* same = dynamic_cast<const fft_array*>(&other);
    return same == this || (same != nullptr && same->problem_ == problem_ && same->type->id == type->id &&
                            are_same(same->inputs.front(), inputs.front()));
}

std::size_t fft_array::batch() const {
    const array_shape whole = problem_.result_shape();
    return items_in(
        {whole.begin(), whole.begin() + static_cast<std::ptrdiff_t>(first_transformed(problem_))});
}

std::optional<term> fft_array::as_function_of_items(const term& value) const {
    const auto is_this = [&](const operand& bound) { return bound.is_computed && is_same_as(*of(bound)); };
    term function =
        rewritten(all_of_term(value), descent::in_step, [&](const subterm& part) -> std::optional<term> {
            if (part->kind != node_kind::vector || !is_this(part.operands.front())) return std::nullopt;
            const index_map& map = *part.operands.front().map;
            if (!map.is_identity() || map.size() != items_in(shape)) return std::nullopt;
            return term(make_parameter(type, 0));
        });
    if (std::ranges::any_of(function.operands, is_this)) return std::nullopt;
    return function;
}

void fft_array::compute(const vector_storage& result) const {
    const layout& shape = result.shape();
    if (keeps_rows_whole(shape, result.size() / batch()))
        return store(shape, vector_term(type, result), term(make_parameter(type, 0)));
    if (batch() == 1) return compute_across(result);
    const vector_storage whole_rows(type->size, row_layout(shape.queues, {batch(), result.size() / batch()}));
    compute(whole_rows);
    send_items(whole_rows, whole_rows.shape(), result);
}

// Only the first of the axes lies across the devices, and to the others it is a batch.
void fft_array::compute_across(const vector_storage& result) const {
    const std::size_t axis = first_transformed(problem_);
    if (problem_.transformed_axes() > 1) {
        const auto [first, second] = problem_.split_off(axis);
        auto earlier = std::make_shared<fft_array>(operation_, first, types_.real, inputs.front());
        earlier->queues = result.shape().queues;
        term between(make_leaf(node_kind::vector, earlier->type));
        add({between.operands}, std::move(earlier));
        return fft_array(operation_, second, types_.real, between).compute(result);
    }
    const array_shape read = problem_.source_shape();
    const layout rows = row_layout(result.shape().queues, {read[axis], stride_of(read, axis)});
    term source = placed_on(operation_, dissolved_in_order(operation_, inputs.front(), rows.size()), rows,
                            stride_of(read, axis));
    shared_call(operation_, rows.queues).argument("the transform", problem_.id());
    transform_across(problem_, types_, std::move(source), rows, result);
}

bool fft_array::store_fused(const term& target, const term& value, const array_call& call) const {
    const std::optional<term> function = as_function_of_items(value);
    if (!function) return false;
    const std::size_t row_items = call.size / batch();
    const operand& stored = target.operands.front();
    const layout where = call.queues.size() == 1 ? layout::share(call.queues, call.size)
                                                 : layout{call.queues, stored.vector()->shape().offsets};
    const bool is_shared_by_rows =
        stored.map->is_identity() && where.size() == call.size && keeps_rows_whole(where, row_items);
    if (where.parts() > 1 && !is_shared_by_rows) return computed_array::store_fused(target, value, call);

    const term placed_target = placed_on("assignment", target, where, row_items);
    term finish = placed_on("assignment", *function, where, row_items);
    alias_guard aliases(call.queues);
    aliases.add_output(placed_target, reach::own_index);
    aliases.protect(finish, reach::own_index);
    store(where, placed_target, finish);
    return true;
}

void fft_array::store(const layout& shape, const term& target, const term& finish) const {
    fft_problem problem = problem_;
    const auto source_of = [](const fft_array& array) {
        return dissolved_in_order(array.operation_, array.inputs.front(),
                                  items_in(array.problem_.source_shape()));
    };
    fft_ends ends{.source = source_of(*this), .finish = finish, .target = target};
    for (const operand& bound : ends.source.operands) {
        const auto* there = dynamic_cast<const fft_array*>(of(bound));
        if (there == nullptr || there->types_.real->id != types_.real->id) continue;
        const auto filter = there->problem_.joined_with(problem_);
        if (filter) ends.weigh = there->as_function_of_items(ends.source);
        if (!ends.weigh) continue;
        problem = *filter;
        ends.source = source_of(*there);
        break;
    }

    const std::size_t row_items = shape.size() / batch();
    const auto place = [&](term& items, const array_shape& extents) {
        layout own = with_row_items(shape, row_items, items_in(extents) / batch());
        items = placed_on(operation_, items, own, items_in(extents) / batch());
        return own;
    };
    const layout read = place(ends.source, problem.source_shape());
    const layout weighed = ends.weigh ? place(*ends.weigh, problem.spectrum_shape()) : layout();
    shared_call(operation_, shape.queues).argument("the transform", problem.id());

    // A block reads all of its lines before it stores any.
    alias_guard aliases(shape.queues);
    aliases.add_output(target, reach::own_index);
    const reach reads = problem.keeps_shape() ? reach::own_index : reach::elsewhere;
    aliases.protect(ends.source, reads);
    if (ends.weigh) aliases.protect(*ends.weigh, reads);
    ends.source_reads_target = aliases.overlaps(ends.source);
    ends.can_work_in_target = !target.operands.front().map && target.type()->size == types_.complex->size &&
                              !aliases.overlaps(finish) && !(ends.weigh && aliases.overlaps(*ends.weigh));

    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (shape.part_size(part) == 0) return;
        fft_ends own = ends;
        own.source = placed_part(ends.source, read, part);
        if (ends.weigh) own.weigh = placed_part(*ends.weigh, weighed, part);
        own.finish = placed_part(finish, shape, part);
        own.target = placed_part(target, shape, part);
        run_fft(shape.queues[part], share_of(problem, shape.part_size(part) / row_items), types_, own);
    });
}

} // namespace vex::detail
