#include "terms/operand.hpp"

#include "terms/index_map.hpp"

#include <vexil/types.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Two threads may give out one mark, which does no harm: operands are the same only if their data is too.
std::uint64_t new_mark() {
    thread_local std::uint64_t marks = 0;
    return ++marks;
}

struct same_data {
    bool operator()(const auto&, const auto&) const { return false; }
    bool operator()(const buffer& a, const buffer& b) const {
        return a.memory() == b.memory() && a.offset() == b.offset() && a.bytes() == b.bytes();
    }

    template <class Data>
    bool operator()(const Data& a, const Data& b) const {
        return a == b;
    }
};

} // namespace

bool operand::is_same_as(const operand& other) const {
    return mark == other.mark && reads == other.reads && is_pointer == other.is_pointer &&
           is_written == other.is_written && (!is_written || mark != 0) && slice == other.slice &&
           shape == other.shape && (map == other.map || (map && other.map && *map == *other.map)) &&
           pending == other.pending && std::visit(same_data(), data, other.data) &&
           type->id == other.type->id;
}

std::shared_ptr<const preparation> supplied_by(std::function<decltype(operand::data)(const layout&)> supply) {
    struct supplier final : preparation {
        void prepare(operand& bound, const layout& call) const override { bound.data = supply(call); }
        std::function<decltype(operand::data)(const layout&)> supply;
    };
    const auto made = std::make_shared<supplier>();
    made->supply = std::move(supply);
    return made;
}

short_list<std::size_t, 4> stored_slots(const expr_node& target) {
    short_list<std::size_t, 4> slots;
    std::size_t first = 0;
    const auto add = [&](const expr_node& item) {
        if (const item_origin origin = origin_of(item); origin.leaf != nullptr)
            slots.push_back(first + origin.slot);
        first += item.slots;
    };
    if (target.kind != node_kind::tuple)
        add(target);
    else
        for (const expr& member : target.children)
            add(*member);
    return slots;
}

bool are_alike(const term& a, const term& b) {
    const auto is_alike = [](const operand& one, const operand& other) {
        return !one.pending && !other.pending && one.slice == other.slice && one.shape == other.shape &&
               one.map == other.map && std::visit(same_data(), one.data, other.data);
    };
    return a.structure->id == b.structure->id && std::ranges::equal(a.operands, b.operands, is_alike);
}

term with_shared_loads(term items) {
    for (operand& bound : items.operands)
        if (bound.vector() != nullptr && bound.mark == 0) bound.mark = tag_bit;
    return items;
}

std::size_t collector::count() const {
    return operands.size();
}

void collector::add_vector(const type_ref& item, const vector_storage& items) const {
    operand& added = operands.emplace_back();
    added.data.emplace<vector_storage>(items);
    added.type = item;
}

void collector::add_pointer(const type_ref& item, const vector_storage& items) const {
    operands.push_back({.data = items, .type = item, .reads = reading::any_item, .is_pointer = true});
}

void collector::add_scalar(const type_ref& type, const void* value) const {
    const auto* bytes = static_cast<const std::byte*>(value);
    operand& added = operands.emplace_back();
    added.data.emplace<scalar_data>(scalar_data()).bytes.assign(bytes, bytes + type->size);
    added.type = type;
    added.mark = new_mark();
}

// As in VexCL, a length of 0 yields to any other size.
void collector::add_position(std::uint64_t offset, std::size_t length) const {
    const position_data position{offset, length == no_length ? std::nullopt : std::optional(length),
                                 length == 0};
    operands.push_back({.data = position, .type = type_of<std::uint64_t>(), .mark = new_mark()});
}

void collector::note_address(std::size_t first, const expr_node& item) const {
    for (const std::size_t slot : stored_slots(item))
        operands[first + slot].is_written = true;
}

// Each operand gets a tag of its own, and keeps one that it has.
void collector::note_tag(std::size_t first, const expr_node& tagged, std::size_t number) const {
    const std::uint64_t tag = hasher().add(number).add(tagged.slots > 1 ? tagged.id : digest()).finish().low;
    for (std::size_t n = first; n < operands.size(); ++n)
        if ((operands[n].mark & tag_bit) == 0) operands[n].mark = (tag + n - first) | tag_bit;
}

} // namespace vex::detail
