#include "primitives/operands.hpp"

#include "core/concat.hpp"
#include "primitives/repartition.hpp"
#include "primitives/stencil.hpp"
#include "runtime/buffer.hpp"

#include <vexil/context.hpp>
#include <vexil/detail/view_primitives.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {

layout_finder& layout_finder::input(const char* name, const term& items) {
    if (items.structure->must_run_once)
        throw error(concat(operation_, ": an input has an atomic, ++ or --; assign it to a vector first"));
    return input_with_effects(name, items);
}

layout_finder& layout_finder::input(const records& items) {
    input("keys", items.keys);
    return items.values ? input("values", *items.values) : *this;
}

layout_finder& layout_finder::input_with_effects(const char* name, const term& items) {
    for (std::size_t n = 0; n < items.operands.size(); ++n)
        add(name, items.structure->slots[n], items.operands[n]);
    check_gathers(*items.structure, items.operands.data());
    return *this;
}

layout_finder& layout_finder::target(const char* name, const term& items) {
    const std::vector<slot>& slots = items.structure->target_slots;
    for (std::size_t n = 0; n < slots.size(); ++n) {
        vector_storage* stored =
            slots[n].addressed && !slots[n].gathered ? items.operands[n].resizable : nullptr;
        if (stored != nullptr && stored->shape().parts() == 0)
            unsized_.push_back(stored);
        else
            add(name, slots[n], items.operands[n]);
    }
    return *this;
}

void layout_finder::add(const char* name, const slot& place, const operand& bound) {
    has_view_ = has_view_ || place.role == slot_role::view_position;
    if (place.leaf == node_kind::position && !place.gathered) {
        if (bound.length == 0 && place.role != slot_role::view_position)
            has_empty_position_ = true;
        else if (bound.length != operand::no_length)
            size(name, bound.length);
    }
    if (place.role == slot_role::halo) halos_.push_back(&bound);
    if (!place.takes_buffer() || place.role == slot_role::halo) return;
    if (bound.vector == nullptr)
        throw error(concat(operation_, ": at_source and at_target need an operator on a graph's edges"));

    const layout& own = bound.vector->shape();
    if (place.role == slot_role::table || place.role == slot_role::edge_source ||
        place.role == slot_role::edge_target)
        return tables_.push_back(&own);
    if (place.leaf == node_kind::pointer || place.gathered) {
        if (own.parts() > 0) indexed_.push_back(&own);
        if (place.leaf == node_kind::vector && !place.folded && own.size() == 0) gathers_from_nothing_ = true;
        return;
    }

    size(name, own.size());
    if (own.parts() == 0) return;
    if (shape_ == nullptr) shape_ = &own;
    require_same_contexts(operation_, shape_->queues, own.queues);
    if (own.parts() > 1) spread_.push_back({&bound, place.addressed});
}

// Outputs stay where they are. Failing those, a whole vector leads, so that new outputs get the usual
// partition.
layout layout_finder::common_partition() const {
    auto leader = std::ranges::find_if(spread_, &spread_vector::is_written);
    if (leader == spread_.end())
        leader = std::ranges::find_if(
            spread_, [](const spread_vector& each) { return !each.bound->vector->is_view(); });

    layout shape = leader != spread_.end() ? layout{shape_->queues, leader->bound->vector->shape().offsets}
                   : unsized_.empty()      ? *shape_
                                           : layout::share(shape_->queues, size_);
    for (const auto& [bound, is_written] : spread_) {
        const layout& own = bound->vector->shape();
        if (own.offsets == shape.offsets) continue;
        if (is_written)
            throw error(concat(
                operation_, ": it changes vectors that are partitioned differently; change one at a time"));
        repartition(*bound, {own.queues, shape.offsets});
    }
    return shape;
}

// The vectors that one permutation reads are indexed alike, so they must have one size.
void layout_finder::check_gathers(const expr_node& node, const operand* operands) const {
    if (std::ranges::none_of(node.slots, &slot::gathered)) return;
    for (const expr& child : node.children) {
        check_gathers(*child, operands);
        if (node.kind == node_kind::gather && &child == &node.children.back())
            size_of_source(operation_, "a permutation", *child, operands);
        operands += child->slots.size();
    }
}

layout_finder& layout_finder::size(const char* name, std::size_t items) {
    if (sized_by_ != nullptr && items != size_)
        throw error(concat(operation_, ": ", size_, " items in the ", sized_by_, " but ", items,
                           sized_by_ == name ? " in another part of it" : concat(" in the ", name),
                           "; the sizes must match"));
    if (sized_by_ == nullptr) sized_by_ = name;
    size_ = items;
    return *this;
}

layout layout_finder::find(const queue_list& spare) const {
    if (sized_by_ == nullptr && !has_empty_position_)
        throw error(concat(operation_,
                           ": nothing gives a size; use a vector that has one, or element_index(0, size)"));
    if (gathers_from_nothing_ && size_ > 0)
        throw error(concat(operation_, ": a permutation reads from an empty vector"));

    layout shape;
    if (shape_ != nullptr)
        shape = spread_.empty() ? *shape_ : common_partition();
    else if (!indexed_.empty())
        shape = layout::share(indexed_.front()->queues, size_);
    else if (size_ > 0)
        shape = layout::share(spare.empty() ? current_context().queue() : spare, size_);

    for (const layout* indexed : indexed_) {
        if (indexed->parts() > 1)
            throw error(concat(operation_,
                               ": a slice, a permutation and raw_pointer need a vector on one device, and "
                               "this one is on ",
                               indexed->parts()));
        require_same_contexts(operation_, shape.queues, indexed->queues);
    }
    for (const layout* table : tables_)
        if (shape.parts() > 0) require_same_contexts(operation_, shape.queues, table->queues);
    if (has_view_ && shape.parts() > 1)
        throw error(concat(operation_, ": a slice needs one device, and this call is on ", shape.parts()));

    for (const operand* halo : halos_)
        fill_halo(halo);
    return shape;
}

layout layout_finder::find_on(const queue_list& queues) const {
    layout shape = find(queues);
    if (shape.parts() == 0) return layout::share(queues, 0);
    require_same_contexts(operation_, queues, shape.queues);
    return shape;
}

void layout_finder::size_targets(const layout& shape) const {
    for (vector_storage* unsized : unsized_)
        unsized->allocate(shape);
}

queue_list first_queues(std::initializer_list<const term*> operands) {
    for (const term* each : operands)
        for (const operand& bound : each->operands)
            if (bound.vector != nullptr && bound.vector->shape().parts() > 0)
                return bound.vector->shape().queues;
    return current_context().queue();
}

void hand_over(const layout& work, const std::vector<term>& outputs) {
    const auto is_elsewhere = [&](const term& output) {
        return vector_of(output).shape().queues != work.queues;
    };
    if (std::ranges::none_of(outputs, is_elsewhere)) return;
    for (const backend::command_queue& queue : work.queues)
        queue.finish();
}

void require_indices_below(const char* operation, const type_info& index, std::size_t end) {
    const std::size_t bits = 8 * index.size - (index.kind == type_kind::signed_integer ? 1 : 0);
    if (bits < 64 && end > std::size_t{1} << bits)
        throw error(concat(operation, ": an index may be as large as ", end - 1, ", which does not fit in ",
                           index.name, "; use a wider type"));
}

} // namespace vex::detail
