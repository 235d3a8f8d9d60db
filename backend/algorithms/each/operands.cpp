#include "algorithms/each/operands.hpp"

#include "algorithms/axes/assign_arrays.hpp"
#include "algorithms/axes/computed.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/resident_value.hpp"

#include <vexil/context.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <utility>

namespace vex::detail {

layout_finder::layout_finder(const char* operation) : operation_(operation) {
    if (work_recorder* const log = work_recorder::current()) log->note_operation(operation);
}

layout_finder& layout_finder::input(const char* name, term& items) {
    if (items.structure->must_run_once)
        throw error(
            formatted("{}: an input has an atomic, ++ or --; assign it to a vector first", operation_));
    may_give_host_a_result_ = true;
    return input_with_effects(name, items);
}

layout_finder& layout_finder::input(records& items) {
    input("keys", items.keys);
    return items.values ? input("values", *items.values) : *this;
}

layout_finder& layout_finder::input_with_effects(const char* name, term& items) {
    if (has_axes(items)) {
        require_same_axes(name, items);
        flatten(operation_, items);
    }
    terms_.emplace_back(name, &items);
    for (operand& bound : items.operands)
        add_input(name, bound);
    return *this;
}

// Inputs go together item by item, which two arrays of one size but other shapes would not mean to.
void layout_finder::require_same_axes(const char* name, const term& items) {
    if (items.structure->kind == node_kind::tuple || !has_shapes(items.operands)) return;
    array_shape shape = shape_of(operation_, items);
    if (shape.size() < 2) return;
    if (!axes_.empty() && shape != axes_)
        throw error(
            formatted("{}: the {} has the shape {}, but an earlier input has {}; the shapes must match",
                      operation_, name, text_of(shape), text_of(axes_)));
    axes_ = std::move(shape);
}

layout_finder& layout_finder::target(const char* name, const term& vectors) {
    terms_.emplace_back(name, &vectors);
    for (const operand& bound : vectors.operands)
        add(name, bound, true);
    return *this;
}

layout_finder& layout_finder::assigned(const char* name, term& items) {
    terms_.emplace_back(name, &items);
    const auto stored = stored_slots(*items.structure);
    for (std::size_t slot = 0; slot < items.operands.size(); ++slot) {
        if (std::ranges::count(stored, slot) > 0)
            add(name, items.operands[slot], true);
        else
            add_input(name, items.operands[slot]);
    }
    return *this;
}

void layout_finder::add_input(const char* name, operand& bound) {
    add(name, bound, false);
    const bool is_spread =
        bound.vector() != nullptr && bound.is_in_step() && bound.vector()->shape().parts() > 1;
    if (bound.pending || (is_spread && !bound.is_written)) unready_.push_back(&bound);
}

void layout_finder::add(const char* name, const operand& bound, bool is_stored_to) {
    if (const auto* missing = std::get_if<missing_data>(&bound.data))
        throw error(formatted("{}: {}", operation_, missing->complaint));
    if (const auto* position = std::get_if<position_data>(&bound.data);
        position != nullptr && bound.is_in_step()) {
        if (position->yields) spare_size_ = std::max(spare_size_, position->length);
        if (sized_by_ == nullptr) size_ = spare_size_.value_or(0);
        if (position->length && !position->yields) size(name, *position->length);
    }
    if (bound.vector() == nullptr) return;

    const layout& own = bound.vector()->shape();
    reads_from_nothing_ = reads_from_nothing_ || (bound.needs_items && own.size() == 0);
    if (bound.reads == reading::mapped_item) size(name, bound.map->size());
    if (!bound.is_in_step()) {
        if (own.parts() > 0 && bound.reads != reading::any_copy)
            (bound.reads == reading::own_partition ? copied_ : indexed_).push_back(&own);
        return;
    }
    if (is_stored_to && own.parts() == 0) return unsized_.push_back(bound.vector());

    size(name, own.size());
    if (own.parts() == 0) return;
    if (shape_ == nullptr) shape_ = &own;
    require_same_contexts(operation_, shape_->queues, own.queues);
    if (own.parts() == 1) return;
    if (whole_ == nullptr && !bound.vector()->is_view()) whole_ = &own;
    if (!is_stored_to && !bound.is_written) return;
    if (written_ == nullptr) written_ = &own;
    if (own.offsets != written_->offsets)
        throw error(formatted("{}: it changes vectors that are partitioned differently; change one at a time",
                              operation_));
}

layout_finder& layout_finder::size(const char* name, std::size_t items) {
    if (sized_by_ != nullptr && items != size_)
        throw error(formatted("{}: {} items in the {} but {}{}; the sizes must match", operation_, size_,
                              sized_by_, items,
                              sized_by_ == name ? " in another part of it" : formatted(" in the {}", name)));
    if (sized_by_ == nullptr) sized_by_ = name;
    size_ = items;
    return *this;
}

// Outputs stay where they are. Failing those, a whole vector leads, so that new outputs get the usual
// partition.
layout layout_finder::choose(const queue_list& spare) const {
    if (sized_by_ == nullptr && !spare_size_)
        throw error(formatted(
            "{}: nothing gives a size; use a vector that has one, or element_index(0, size)", operation_));
    if (reads_from_nothing_ && size_ > 0)
        throw error(formatted("{}: a permutation reads from an empty vector", operation_));

    layout shape;
    if (const layout* leader = written_ != nullptr ? written_ : whole_)
        shape = {shape_->queues, leader->offsets};
    else if (shape_ != nullptr)
        shape = shape_->parts() == 1 || unsized_.empty() ? *shape_ : layout::share(shape_->queues, size_);
    else if (!indexed_.empty())
        shape = layout::share(indexed_.front()->queues, size_);
    else if (size_ > 0)
        shape = layout::share(spare.empty() ? current_context().queue() : spare, size_);

    for (const layout* indexed : indexed_) {
        if (indexed->parts() > 1) throw_needs_one_device(operation_, indexed->parts());
        require_same_contexts(operation_, shape.queues, indexed->queues);
    }
    for (const layout* copied : copied_)
        if (shape.parts() > 0) require_same_contexts(operation_, shape.queues, copied->queues);
    return shape;
}

void layout_finder::prepare(const layout& shape) const {
    enter_call(shape);
    if (shape.parts() > 1) require_scalars_on(shape.queues);
    for (operand* bound : unready_) {
        const auto pending = std::exchange(bound->pending, nullptr);
        if (pending && shape.size() > 0) pending->prepare(*bound, shape);
        if (bound->vector() == nullptr || !bound->is_in_step()) continue;
        const layout& own = bound->vector()->shape();
        if (own.parts() > 1 && own.offsets != shape.offsets) repartition(*bound, {own.queues, shape.offsets});
    }
}

// A launch would notice too, but only after those on the earlier queues.
void layout_finder::require_scalars_on(const queue_list& queues) const {
    for (const auto& [name, items] : terms_)
        for (const operand& bound : items->operands)
            if (const resident_value* scalar = resident_in(bound))
                for (const backend::command_queue& queue : queues)
                    scalar->require_usable_on(queue);
}

layout layout_finder::find(const queue_list& spare) const {
    layout shape = choose(spare);
    prepare(shape);
    return shape;
}

void layout_finder::enter_call(const layout& shape) const {
    shared_call call(operation_, shape.queues);
    if (!call) return;
    call.number("size", shape.size());
    for (const auto& [name, items] : terms_)
        enter_term(call, name, *items);

    // With so few items a primitive may know its result at once, and would not hear that other ranks have
    // more.
    if (may_give_host_a_result_ && shape.size() < 2) call.compare_now();
}

layout layout_finder::find_on(const queue_list& queues) const {
    layout shape = choose(queues);
    if (shape.parts() == 0) shape = layout::share(queues, 0);
    require_same_contexts(operation_, queues, shape.queues);
    prepare(shape);
    return shape;
}

layout layout_finder::find_enqueued(const queue_list& queues) const {
    layout shape = choose(queues);
    if (!queues.empty() && shape.parts() > 0) {
        require_same_contexts("enqueue", shape.queues, queues);
        shape.queues = queues;
    }
    prepare(shape);
    return shape;
}

void layout_finder::size_targets(const layout& shape) const {
    for (const vector_storage* unsized : unsized_)
        vector_storage(*unsized).allocate(shape);
}

void throw_needs_one_device(const char* operation, std::size_t devices) {
    throw error(formatted(
        "{}: a permutation, raw_pointer and the address of a view's item need a vector on one device, "
        "and this one is on {}",
        operation, devices));
}

void require_old_items(const vector_storage& unsized, const term& value) {
    for (const operand& read : value.operands)
        if (read.vector() != nullptr && *read.vector() == unsized)
            throw error("assignment: it reads its own target, which has no size yet; give it one first");
}

void enter_term(shared_call& call, const char* name, const term& items) {
    call.argument(formatted("the form of the {}", name), items.structure->id);
    for (const operand& bound : items.operands) {
        if (bound.vector() != nullptr) call.vector(*bound.vector());
        if (bound.map)
            bound.map->form().for_each_number([&](map_number which, unsigned axis) {
                call.number("a number of a view", bound.map->number(which, axis));
            });
        if (const auto* position = std::get_if<position_data>(&bound.data))
            call.number("element_index from", position->offset);
        if (const auto* scalar = std::get_if<scalar_data>(&bound.data);
            scalar != nullptr && scalar->stride == 0)
            call.value(formatted("a scalar in the {}", name), *bound.type, scalar->bytes.data());
    }
}

queue_list first_queues(std::initializer_list<const term*> operands) {
    for (const term* each : operands)
        if (queue_list found = queues_in(*each); !found.empty()) return found;
    return current_context().queue();
}

void hand_over(const layout& work, const std::vector<term>& outputs) {
    const auto is_elsewhere = [&](const term& output) {
        return vector_of(output).shape().queues != work.queues;
    };
    if (std::ranges::none_of(outputs, is_elsewhere) || records_work()) return;
    for (const backend::command_queue& queue : work.queues)
        queue.finish();
}

void require_indices_below(const char* operation, const type_info& index, std::size_t end) {
    const std::size_t bits = 8 * index.size - (index.kind == type_kind::signed_integer ? 1 : 0);
    if (bits < 64 && end > std::size_t{1} << bits)
        throw error(
            formatted("{}: an index may be as large as {}, which does not fit in {}; use a wider type",
                      operation, end - 1, index.name));
}

} // namespace vex::detail
