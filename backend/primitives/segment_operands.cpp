#include "primitives/segment_operands.hpp"

#include "core/concat.hpp"
#include "primitives/operands.hpp"
#include "runtime/buffer.hpp"

#include <vexil/error.hpp>

namespace vex::detail {

queue_list queues_in(const term& source) {
    for (const operand& bound : source.operands)
        if (bound.vector != nullptr && bound.vector->shape().parts() > 0) return bound.vector->shape().queues;
    return {};
}

segment_offsets find_offsets(const char* operation, const term& offsets, const queue_list& spare) {
    require_pure(operation, offsets);
    layout shape = layout_finder(operation).input("offsets", offsets).find(spare);
    if (shape.size() == 0)
        throw error(concat(operation, ": there are no offsets; give one more than there are segments"));
    return {operation, offsets, std::move(shape)};
}

layout items_beside(const segment_offsets& offsets, const layout& items) {
    if (items.parts() == 0) return layout::share(offsets.shape.queues, 0);
    require_same_contexts(offsets.operation, items.queues, offsets.shape.queues);
    return items;
}

pending_output::pending_output(vector_storage& output, const layout& shape) : output_(output) {
    if (output.shape().queues != shape.queues || output.shape().offsets != shape.offsets)
        replacement_.emplace(output.item_bytes(), shape);
}

void pending_output::commit() {
    if (!replacement_) return;
    std::vector<buffer> parts(replacement_->shape().parts());
    for (std::size_t part = 0; part < parts.size(); ++part)
        parts[part] = replacement_->part(part);
    output_.adopt(replacement_->shape(), std::move(parts));
}

} // namespace vex::detail
