#include "algorithms/each/aliasing.hpp"

#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/index_map.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Whether item i of one is item i of the other, wherever the two overlap.
bool are_in_step(const vector_storage& a, const vector_storage& b) {
    for (std::size_t part = 0; part < std::min(a.shape().parts(), b.shape().parts()); ++part)
        if (overlap(a.part(part), b.part(part)) && !begin_together(a.part(part), b.part(part))) return false;
    return a.item_bytes() == b.item_bytes();
}

} // namespace

bool share_memory(const vector_storage& a, const vector_storage& b) {
    for (std::size_t part = 0; part < std::min(a.shape().parts(), b.shape().parts()); ++part)
        if (overlap(a.part(part), b.part(part))) return true;
    return false;
}

void require_distinct(const char* operation, const std::vector<term>& outputs) {
    for (std::size_t a = 0; a < outputs.size(); ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            const vector_storage& one = vector_of(outputs[a]);
            if (one == vector_of(outputs[b]) || share_memory(one, vector_of(outputs[b])))
                throw error(formatted("{}: one vector is given for two outputs", operation));
        }
    }
}

alias_guard::access::access(const operand& bound, reach call)
    : items(*bound.vector()), slice(bound.slice),
      reads(call == reach::own_index ? bound.reads : reading::any_item), may_repeat(bound.may_repeat) {
    if (bound.reads == reading::mapped_item) slice = bound.map;
    if (reads == reading::mapped_item) reads = reading::slice_item;
}

bool alias_guard::is_hazard(const access& read, const access& written) {
    if (!share_memory(read.items, written.items)) return false;
    if (!are_in_step(read.items, written.items)) return true;
    const bool are_alike = read.reads == written.reads && !written.may_repeat;
    if (are_alike && read.reads == reading::own_item) return false;
    if (!read.slice || !written.slice) return true;
    if (are_alike && read.reads == reading::slice_item && *read.slice == *written.slice) return false;
    return read.slice->may_meet(*written.slice);
}

void alias_guard::add_output(const term& output, reach written) {
    for (const std::size_t slot : stored_slots(*output.structure))
        outputs_.emplace_back(output.operands[slot], written);
    if (output.structure->has_effects) add_effects(output);
}

void alias_guard::add_effects(const term& value) {
    for (const operand& bound : value.operands)
        if (bound.is_written) outputs_.emplace_back(bound, reach::own_index);
}

bool alias_guard::outputs_collide() const {
    for (const access& one : outputs_)
        for (const access& earlier : std::span(outputs_.data(), &one))
            if (is_hazard(one, earlier)) return true;
    return false;
}

bool alias_guard::overlaps(const term& input) const {
    return std::ranges::any_of(input.operands, [&](const operand& read) {
        return read.vector() != nullptr && std::ranges::any_of(outputs_, [&](const access& output) {
                   return share_memory(*read.vector(), output.items);
               });
    });
}

bool alias_guard::is_pointed_to_by(const term& input) const {
    return std::ranges::any_of(input.operands, [&](const operand& read) {
        return read.is_pointer && overlaps({input.structure, {read}});
    });
}

bool alias_guard::endangers(const term& input) const {
    return std::ranges::any_of(input.operands,
                               [&](const operand& read) { return endangers(read, reach::own_index); });
}

bool alias_guard::endangers(const operand& input, reach read) const {
    return input.vector() != nullptr && !input.is_written &&
           std::ranges::any_of(outputs_, [&](const access& output) {
               return share_memory(*input.vector(), output.items) && is_hazard({input, read}, output);
           });
}

void alias_guard::protect(term& input, reach read) {
    for (operand& bound : input.operands)
        protect(bound, read);
}

void alias_guard::protect_target(term& target) {
    if (target.structure->kind == node_kind::vector) return;
    const auto stored = stored_slots(*target.structure);
    for (std::size_t slot = 0; slot < target.operands.size(); ++slot)
        if (std::ranges::count(stored, slot) == 0) protect(target.operands[slot], reach::elsewhere);
}

void alias_guard::protect(operand& input, reach read) {
    if (!endangers(input, read)) return;

    const vector_storage original = *input.vector();
    if (const auto taken = std::ranges::find(snapshots_, original, &snapshot::original);
        taken != snapshots_.end()) {
        input.data = taken->copy;
        return;
    }
    layout shape = original.shape();
    if (!work_.empty()) shape.queues.assign(work_.begin(), work_.end());
    const vector_storage copy(original.item_bytes(), shape);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        copy_bytes(shape.queues[part], original.part(part), 0, copy.part(part), 0, copy.part(part).bytes());
    snapshots_.push_back({original, copy});
    input.data = copy;
}

} // namespace vex::detail
