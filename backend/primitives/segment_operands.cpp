#include "primitives/segment_operands.hpp"

#include "core/concat.hpp"
#include "primitives/operands.hpp"

#include <vexil/error.hpp>

namespace vex::detail {

segment_offsets find_offsets(const char* operation, const term& offsets, const queue_list& queues) {
    layout shape = layout_finder(operation).input("offsets", offsets).find_on(queues);
    if (shape.size() == 0)
        throw error(concat(operation, ": there are no offsets; give one more than there are segments"));
    return {operation, offsets, std::move(shape)};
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
