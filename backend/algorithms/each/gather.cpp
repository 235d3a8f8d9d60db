#include "algorithms/each/for_each.hpp"
#include "base/text.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/gather.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

term picked_items(const vector_storage& indices, const term& vector) {
    return gather_term(vector_term(type_of<std::size_t>(), indices), vector);
}

/// Work follows the vector's own queues, so that it keeps its order with all else that is done to the vector.
layout slots_on_queues_of(const term& vector, const vector_storage& indices) {
    return {vector_of(vector).shape().queues, indices.shape().offsets};
}

} // namespace

item_picks::item_picks(const char* operation, const queue_list& queues, std::size_t size,
                       const std::vector<std::size_t>& indices)
    : operation_(operation), expected_(layout::share(queues, size)), distinct_(indices) {
    const auto beyond = std::ranges::find_if(indices, [&](std::size_t index) { return index >= size; });
    if (beyond != indices.end())
        throw error(formatted("{}: index {}, at place {} of the list, is outside a vector of {} items",
                              operation, *beyond, beyond - indices.begin(), size));

    std::ranges::sort(distinct_);
    distinct_.erase(std::unique(distinct_.begin(), distinct_.end()), distinct_.end());
    slots_.reserve(indices.size());
    for (const std::size_t index : indices)
        slots_.push_back(
            static_cast<std::size_t>(std::ranges::lower_bound(distinct_, index) - distinct_.begin()));
    local_indices_ = localise(expected_);
}

void item_picks::require_room(std::size_t host_items) const {
    if (host_items < slots_.size())
        throw error(formatted(
            "{}: there are {} indices but only {} items on the host; resize the host container first",
            operation_, slots_.size(), host_items));
}

vector_storage item_picks::localise(const layout& shape) const {
    std::vector<std::size_t> local = distinct_;
    std::vector<std::size_t> counts(shape.parts());
    std::size_t part = 0;
    for (std::size_t& index : local) {
        while (index >= shape.offsets[part + 1])
            ++part;
        index -= shape.offsets[part];
        ++counts[part];
    }
    vector_storage indices(sizeof(std::size_t));
    indices.allocate(layout::from_sizes(shape.queues, counts), local.data());
    return indices;
}

const vector_storage& item_picks::indices_for(const term& vector, vector_storage& spare) const {
    shared_call(operation_, expected_.queues).list("the indices", distinct_).vector(vector_of(vector));
    const layout& shape = vector_of(vector).shape();
    if (shape.size() != expected_.size())
        throw error(formatted("{}: made for vectors of {} items but given one of {}; the sizes must match",
                              operation_, expected_.size(), shape.size()));
    if (shape.parts() > 0) require_same_contexts(operation_, expected_.queues, shape.queues);
    if (shape.offsets == expected_.offsets) return local_indices_;
    return spare = localise(shape);
}

void item_picks::read(const term& vector, void* host) const {
    vector_storage spare(sizeof(std::size_t));
    const vector_storage& indices = indices_for(vector, spare);
    const layout shape = slots_on_queues_of(vector, indices);

    const vector_storage items(vector.type()->size, shape);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(work_range::of(shape, part), vector_term(vector.type(), items),
                 picked_items(indices, vector));
    items.read(0, items.size(), host, completion::blocking, shape.queues);
}

void item_picks::write(const term& vector, const void* host) const {
    vector_storage spare(sizeof(std::size_t));
    const vector_storage& indices = indices_for(vector, spare);
    const layout shape = slots_on_queues_of(vector, indices);

    vector_storage items(vector.type()->size);
    items.allocate(shape, host);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        for_each(work_range::of(shape, part), picked_items(indices, vector),
                 vector_term(vector.type(), items));
}

} // namespace vex::detail
