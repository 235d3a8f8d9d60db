#include "primitives/repartition.hpp"

#include "engines/records.hpp"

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

void repartition(const operand& bound, const layout& shape) {
    const auto copy = std::make_shared<vector_storage>(bound.vector->item_bytes(), shape);
    send_items(*bound.vector, bound.vector->shape(), *copy);
    bound.vector = copy.get();
    bound.owner = copy;
}

namespace {

/// The operands of those outputs that need a copy, with the layout that it should have.
std::vector<std::size_t> partitioned_otherwise(const term& outputs, const layout*& first) {
    std::vector<std::size_t> found;
    const std::vector<slot>& slots = outputs.structure->target_slots;
    for (std::size_t n = 0; n < slots.size(); ++n) {
        if (!slots[n].addressed || slots[n].gathered) continue;
        const layout& own = outputs.operands[n].vector->shape();
        if (own.parts() < 2) continue;
        if (first == nullptr) first = &own;
        if (own.size() == first->size() && own.parts() == first->parts() && own.offsets != first->offsets)
            found.push_back(n);
    }
    return found;
}

} // namespace

void with_one_partition(const term& outputs, const std::function<void(const term&)>& store) {
    const layout* first = nullptr;
    const std::vector<std::size_t> moved = partitioned_otherwise(outputs, first);
    if (moved.empty()) return store(outputs);

    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): its mutable operands change
    term copies = outputs;
    for (const std::size_t n : moved)
        repartition(copies.operands.at(n), {outputs.operands[n].vector->shape().queues, first->offsets});
    store(copies);
    for (const std::size_t n : moved)
        send_items(*copies.operands[n].vector, *first, *outputs.operands[n].vector);
}

void with_one_partition(const records& outputs, const std::function<void(const records&)>& store) {
    const bool is_one_vector = !outputs.values && outputs.keys.operands.size() == 1;
    if (is_one_vector || layout_of(outputs).parts() == 1) return store(outputs);
    with_one_partition(side_by_side(outputs), [&](const term& columns) {
        store(join_records(columns_of(columns), key_columns_of(outputs)));
    });
}

} // namespace vex::detail
