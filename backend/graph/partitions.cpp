#include "graph/partitions.hpp"

#include "core/concat.hpp"
#include "primitives/operands.hpp"
#include "primitives/repartition.hpp"
#include "runtime/buffer.hpp"

namespace vex::detail {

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
