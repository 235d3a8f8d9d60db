#include "graph/partitions.hpp"

#include "algorithms/each/operands.hpp"
#include "algorithms/each/repartition.hpp"
#include "base/text.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"

namespace vex::detail {

void update_in_layout(const char* operation, const char* items_of_shape, const layout& shape,
                      const term& output, const std::function<void(const vector_storage&)>& update) {
    vector_storage items = resizable_of(output);
    if (items.shape().parts() == 0) items.allocate(shape);
    shared_call(operation, shape.queues).vector(items);
    require_same_contexts(operation, shape.queues, items.shape().queues);
    if (items.size() != shape.size())
        throw error(formatted("{}: the graph has {} {} but the output has {} items; the sizes must match",
                              operation, shape.size(), items_of_shape, items.size()));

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
