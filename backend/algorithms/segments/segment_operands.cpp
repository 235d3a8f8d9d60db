#include "algorithms/segments/segment_operands.hpp"

#include "algorithms/each/operands.hpp"
#include "algorithms/each/output_columns.hpp"
#include "base/text.hpp"

#include <vexil/error.hpp>

namespace vex::detail {

segment_offsets find_offsets(const char* operation, given_segments given, const queue_list& queues) {
    layout shape = layout_finder(operation).input("offsets", given.offsets).find_on(queues);
    if (shape.size() == 0)
        throw error(formatted("{}: there are no offsets; give one more than there are segments", operation));
    return {operation, std::move(given.offsets), std::move(shape), std::move(given.known)};
}

void add_segments(call_signature& signature, const given_segments& given) {
    if (!given.known) return signature.refuse();
    signature.add(given.offsets);
    for (const std::size_t fact : {given.known->count, given.known->items, given.known->longest})
        signature.add(fact);
    signature.add_bytes(&given.known->pairs, sizeof given.known->pairs);
}

pending_output::pending_output(const char* operation, const vector_storage& output, const layout& shape)
    : output_(output) {
    require_room_in(operation, output, shape.size());
    if (output.shape().queues != shape.queues || output.shape().offsets != shape.offsets)
        replacement_.emplace(output.item_bytes(), shape);
}

void pending_output::commit() {
    if (replacement_) deliver(*replacement_, replacement_->shape(), output_);
}

} // namespace vex::detail
