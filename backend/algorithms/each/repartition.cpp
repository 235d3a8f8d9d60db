#include "algorithms/each/repartition.hpp"

#include "algorithms/each/records.hpp"

namespace vex::detail {

vector_storage part_of(const vector_storage& items, std::size_t part) {
    const layout& shape = items.shape();
    vector_storage own(items.item_bytes());
    own.adopt(layout::from_sizes({shape.queues[part]}, {shape.part_size(part)}), {items.part(part)});
    return own;
}

term part_of(const term& items, const layout& shape, std::size_t part) {
    term own = items;
    for (operand& bound : own.operands) {
        if (bound.vector() != nullptr) {
            if (bound.vector()->shape().parts() > 0) bound.data = buffer(bound.vector()->part(part));
        } else if (auto* position = std::get_if<position_data>(&bound.data)) {
            *position = {position->offset + shape.offsets[part]};
        } else if (auto* scalar = std::get_if<scalar_data>(&bound.data)) {
            *scalar = {{scalar->on_part(part), scalar->on_part(part) + bound.type->size}};
        }
    }
    return own;
}

layout all_on_first(const queue_list& queues, std::size_t size) {
    layout shape{queues, std::vector(queues.size() + 1, size)};
    shape.offsets.front() = 0;
    return shape;
}

void repartition(operand& bound, const layout& shape) {
    const vector_storage copy(bound.vector()->item_bytes(), shape);
    send_items(*bound.vector(), bound.vector()->shape(), copy);
    bound.data = copy;
}

void with_one_partition(const term& outputs, const std::function<void(const term&)>& store) {
    const layout* first = nullptr;
    std::vector<std::size_t> moved;
    for (const std::size_t slot : stored_slots(*outputs.structure)) {
        const layout& own = outputs.operands[slot].vector()->shape();
        if (!outputs.operands[slot].is_in_step() || own.parts() < 2) continue;
        if (first == nullptr) first = &own;
        if (own.size() == first->size() && own.parts() == first->parts() && own.offsets != first->offsets)
            moved.push_back(slot);
    }
    if (moved.empty()) return store(outputs);

    term copies = outputs;
    for (const std::size_t slot : moved)
        repartition(copies.operands[slot], {outputs.operands[slot].vector()->shape().queues, first->offsets});
    store(copies);
    for (const std::size_t slot : moved)
        send_items(*copies.operands[slot].vector(), *first, *outputs.operands[slot].vector());
}

void with_one_partition(const records& outputs, const std::function<void(const records&)>& store) {
    const bool is_one_vector = !outputs.values && outputs.keys.operands.size() == 1;
    if (is_one_vector || layout_of(outputs).parts() == 1) return store(outputs);
    with_one_partition(side_by_side(outputs), [&](const term& columns) {
        store(join_records(columns_of(columns), key_columns_of(outputs)));
    });
}

} // namespace vex::detail
