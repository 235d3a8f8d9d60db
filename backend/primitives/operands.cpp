#include "primitives/operands.hpp"

#include "core/concat.hpp"
#include "runtime/buffer.hpp"

#include <vexil/context.hpp>
#include <vexil/error.hpp>

namespace vex::detail {

layout_finder& layout_finder::input(const char* name, const term& items) {
    for (std::size_t n = 0; n < items.operands.size(); ++n)
        add(name, items.structure->slots[n], items.operands[n]);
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
    if (place.leaf == node_kind::position && !place.gathered && bound.length > 0)
        add_size(name, bound.length);
    if (!place.takes_buffer()) return;

    const layout& own = bound.vector->shape();
    if (place.leaf == node_kind::pointer || place.gathered) {
        if (own.parts() > 0) indexed_.push_back(&own);
        gathers_from_nothing_ = gathers_from_nothing_ || (place.leaf == node_kind::vector && own.size() == 0);
        return;
    }

    add_size(name, own.size());
    if (own.parts() == 0) return;
    if (shape_ == nullptr) shape_ = &own;
    require_same_contexts(operation_, shape_->queues, own.queues);
    if (own.offsets != shape_->offsets)
        throw error(concat(operation_,
                           ": the operands are partitioned differently; make them on one list of queues"));
}

void layout_finder::add_size(const char* name, std::size_t size) {
    if (sized_by_ != nullptr && size != size_)
        throw error(concat(operation_, ": ", size_, " items in the ", sized_by_, " but ", size,
                           sized_by_ == name ? " in another part of it" : concat(" in the ", name),
                           "; the sizes must match"));
    if (sized_by_ == nullptr) sized_by_ = name;
    size_ = size;
}

layout layout_finder::find(const queue_list& spare) const {
    if (sized_by_ == nullptr)
        throw error(concat(operation_,
                           ": nothing gives a size; use a vector that has one, or element_index(0, size)"));
    if (gathers_from_nothing_ && size_ > 0)
        throw error(concat(operation_, ": a permutation reads from an empty vector"));

    layout shape;
    if (shape_ != nullptr)
        shape = *shape_;
    else if (!indexed_.empty())
        shape = layout::share(indexed_.front()->queues, size_);
    else if (size_ > 0)
        shape = layout::share(spare.empty() ? current_context().queue() : spare, size_);

    for (const layout* indexed : indexed_) {
        if (indexed->parts() > 1)
            throw error(concat(
                operation_, ": permutation and raw_pointer need a vector on one device, and this one is on ",
                indexed->parts()));
        require_same_contexts(operation_, shape.queues, indexed->queues);
    }
    return shape;
}

void layout_finder::size_targets(const layout& shape) const {
    for (vector_storage* unsized : unsized_)
        unsized->allocate(shape);
}

void require_pure(const char* operation, const term& input) {
    if (input.structure->has_effects)
        throw error(concat(operation, ": an input uses ++ or --; assign it to a vector first"));
}

} // namespace vex::detail
