#include "algorithms/fft/fft_array.hpp"

#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/deferred.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/each/scatter.hpp"
#include "algorithms/fft/fft_across.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/assign.hpp>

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
    term function = value;
    for (std::size_t slot = value.operands.size(); slot-- > 0;) {
        const operand& bound = value.operands[slot];
        if (!bound.is_computed || !is_same_as(*of(bound))) continue;
        if (bound.map || !bound.is_in_step() || !is_replaceable(*function.structure, slot))
            return std::nullopt;
        function = with_leaf_replaced(function, slot, term(make_parameter(type, 0)));
    }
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
    term source = inputs.front();
    layout_finder(operation_).laid_out("transform", rows).input("source", source).find();
    shared_call(operation_, rows.queues).argument("the transform", problem_.id());
    transform_across(problem_, types_, std::move(source), rows, result);
}

bool fft_array::assign(const term& target, const term& value, const update_rule* rule) const {
    const std::size_t items = items_in(shape);
    const bool is_vector =
        target.structure->kind == node_kind::vector && target.operands.front().is_in_step();
    queue_list on = queues_in(target);
    if (on.empty()) on = queues;
    if (items == 0 || on.empty() || target.structure->has_effects || may_repeat(target)) return false;
    if (on.size() > 1 && !(is_vector && vector_of(target).size() == items &&
                           keeps_rows_whole(vector_of(target).shape(), items / batch())))
        return false;

    alias_guard aliases(on);
    aliases.add_output(target, reach::own_index);
    const std::optional<term> function = as_function_of_items(value);
    if (!function || aliases.is_pointed_to_by(*function) || function->structure->has_effects) return false;

    term stored = target;
    term finish = updated(target, *function, rule);
    layout_finder operands("assignment");
    operands.assigned("target", stored).size("transform", items).input_with_effects("expression", finish);
    const layout where = operands.find_on(on);
    operands.size_targets(where);
    aliases.protect_target(stored);
    aliases.protect(finish, reach::own_index);
    store(where, stored, finish);
    return true;
}

void fft_array::store(const layout& shape, const term& target, const term& finish) const {
    fft_problem problem = problem_;
    fft_ends ends{.source = inputs.front(), .finish = finish, .target = target};
    settle(operation_, ends.source);
    for (const operand& bound : ends.source.operands) {
        const auto* there = dynamic_cast<const fft_array*>(of(bound));
        if (there == nullptr || there->types_.real->id != types_.real->id) continue;
        const auto filter = there->problem_.joined_with(problem_);
        if (!filter || !(ends.weigh = there->as_function_of_items(ends.source))) continue;
        problem = *filter;
        ends.source = term(there->inputs.front());
        break;
    }

    const std::size_t row_items = shape.size() / batch();
    const auto made_ready = [&](const char* name, term& items, const array_shape& extents) {
        const layout own = with_row_items(shape, row_items, items_in(extents) / batch());
        return layout_finder(operation_).laid_out("transform", own).input(name, items).find();
    };
    const layout read = made_ready("source", ends.source, problem.source_shape());
    const layout weighed =
        ends.weigh ? made_ready("spectrum", *ends.weigh, problem.spectrum_shape()) : layout();
    shared_call(operation_, shape.queues).argument("the transform", problem.id());

    // A block reads all of its lines before it stores any.
    alias_guard aliases(shape.queues);
    aliases.add_output(target, reach::own_index);
    const reach reads = problem.keeps_shape() ? reach::own_index : reach::elsewhere;
    aliases.protect(ends.source, reads);
    if (ends.weigh) aliases.protect(*ends.weigh, reads);
    ends.source_reads_target = aliases.overlaps(ends.source);
    ends.can_work_in_target = target.structure->kind == node_kind::vector && !target.operands.front().map &&
                              target.type()->size == types_.complex->size && !aliases.overlaps(finish) &&
                              !(ends.weigh && aliases.overlaps(*ends.weigh));

    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (shape.part_size(part) == 0) return;
        fft_ends own = ends;
        own.source = part_of(ends.source, read, part);
        if (ends.weigh) own.weigh = part_of(*ends.weigh, weighed, part);
        own.finish = part_of(finish, shape, part);
        own.target = part_of(target, shape, part);
        run_fft(shape.queues[part], share_of(problem, shape.part_size(part) / row_items), types_, own);
    });
}

} // namespace vex::detail
