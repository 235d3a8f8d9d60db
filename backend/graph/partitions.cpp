#include "graph/partitions.hpp"

#include "core/concat.hpp"
#include "primitives/operands.hpp"
#include "primitives/repartition.hpp"
#include "runtime/buffer.hpp"

namespace vex::detail {

vector_storage part_of(const vector_storage& items, std::size_t part) {
    const layout& shape = items.shape();
    vector_storage own(items.item_bytes());
    own.adopt(layout::from_sizes({shape.queues[part]}, {shape.part_size(part)}), {items.part(part)});
    return own;
}

term part_of(const term& items, const layout& shape, std::size_t part) {
    term own = items;
    for (std::size_t n = 0; n < own.operands.size(); ++n) {
        operand& bound = own.operands[n];
        if (bound.vector != nullptr) {
            if (bound.vector->shape().parts() > 0) bound.memory = &bound.vector->part(part);
        } else if (own.structure->slots[n].leaf == node_kind::position) {
            const auto offset = std::make_shared<std::uint64_t>(
                *static_cast<const std::uint64_t*>(bound.value) + shape.offsets[part]);
            bound = {.value = offset.get(), .owner = offset};
        } else {
            bound.value = static_cast<const std::byte*>(bound.value) + part * bound.stride;
        }
    }
    return own;
}

void update_in_layout(const char* operation, const char* items_of_shape, const layout& shape,
                      const term& output, const std::function<void(const vector_storage&)>& update) {
    vector_storage& items = resizable_of(output);
    if (items.shape().parts() == 0) items.allocate(shape);
    require_same_contexts(operation, shape.queues, items.shape().queues);
    if (items.size() != shape.size())
        throw error(concat(operation, ": the graph has ", shape.size(), " ", items_of_shape,
                           " but the output has ", items.size(), " items; the sizes must match"));

    if (items.shape().offsets == shape.offsets) {
        update(items);
        return hand_over(shape, {output});
    }
    const vector_storage copy(items.item_bytes(), shape);
    send_items(items, items.shape(), copy);
    update(copy);
    send_items(copy, shape, items);
}

} // namespace vex::detail
