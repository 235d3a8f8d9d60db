#include "terms/call_signature.hpp"

#include "runtime/memory/allocation.hpp"
#include "terms/resident_value.hpp"

#include <algorithm>

namespace vex::detail {

void preparation::sign(const operand&, call_signature& call) const {
    call.refuse();
}

void call_signature::add(const term& items) {
    if (!items.structure) return add(std::uint64_t{0});
    id_.add(items.structure->id);
    for (const operand& bound : items.operands)
        if (is_ordinary_) add_operand(bound);
}

void call_signature::add(const buffer& memory) {
    if (!memory.memory()) return add(std::uint64_t{0});
    if (!memory.memory()->is_ordinary()) return refuse();
    const auto same = std::ranges::find(buffers_, &memory);
    id_.add(1 + static_cast<std::uint64_t>(same - buffers_.begin()));
    if (same != buffers_.end()) return;

    const auto shares_memory = [&](const buffer* earlier) { return earlier->memory() == memory.memory(); };
    const auto sharer = std::ranges::find_if(buffers_, shares_memory);
    id_.add(static_cast<std::uint64_t>(sharer - buffers_.begin())).add(memory.offset());
    buffers_.push_back(&memory);
}

void call_signature::add(const layout& shape) {
    if (shape.parts() != 1 || (queue_ != nullptr && *queue_ != shape.queues.front())) return refuse();
    queue_ = shape.queues.data();
    has_items_ = true;
    id_.add(shape.size());
}

void call_signature::add_operand(const operand& bound) {
    if (bound.reads != reading::own_item || bound.is_pointer || bound.is_written || bound.shape ||
        bound.map || bound.slice || bound.is_computed || bound.stays_in_cache || bound.has_hot_front ||
        bound.is_tagged())
        return refuse();

    if (bound.pending) {
        bound.pending->sign(bound, *this);
    } else if (const vector_storage* items = bound.vector()) {
        add(items->shape());
        if (is_ordinary_) add(items->part(0));
    } else if (const auto* scalar = std::get_if<scalar_data>(&bound.data);
               scalar != nullptr && scalar->stride == 0) {
        // A formula's numbers have no marks by which to tell them apart, so they count by their values.
        if (bound.mark == 0) {
            id_.add(
                std::string_view(reinterpret_cast<const char*>(scalar->bytes.data()), scalar->bytes.size()));
            return;
        }
        if (std::ranges::count(numbers_, bound.mark, &number::mark) > 0) return refuse();
        numbers_.push_back({bound.mark, scalar->bytes.data()});
        id_.add(~std::uint64_t{0});
    } else if (resident_in(bound) != nullptr) {
        add_resident(bound);
    } else if (const auto* position = std::get_if<position_data>(&bound.data);
               position != nullptr && !position->axis) {
        id_.add(position->offset)
            .add(position->length.value_or(no_length))
            .add(std::uint64_t{position->yields});
    } else {
        refuse();
    }
}

void call_signature::add_resident(const operand& bound) {
    const auto is_same = [&](const operand* earlier) {
        return bound.mark != 0 && earlier->mark == bound.mark && resident_in(*earlier) == resident_in(bound);
    };
    const auto place = std::ranges::find_if(residents_, is_same);
    id_.add(~static_cast<std::uint64_t>(place - residents_.begin()) - 1);
    if (place != residents_.end()) return;
    residents_.push_back(&bound);

    const resident_value& value = *resident_in(bound);
    if (value.copies.empty()) return add(value.formula);
    if (queue_ == nullptr) queue_ = &value.copies.front().queue;
    if (value.copies.front().queue != *queue_) return refuse();
    add(value.copies.front().memory);
}

} // namespace vex::detail
