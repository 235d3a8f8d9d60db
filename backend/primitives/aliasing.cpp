#include "primitives/aliasing.hpp"

#include "core/concat.hpp"
#include "runtime/buffer.hpp"
#include "runtime/overlap.hpp"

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
            const vector_storage* one = outputs[a].operands.front().vector;
            const vector_storage* other = outputs[b].operands.front().vector;
            if (one == other || share_memory(*one, *other))
                throw error(concat(operation, ": one vector is given for two outputs"));
        }
    }
}

alias_guard::access alias_guard::access_of(const std::vector<slot>& slots,
                                           const std::vector<operand>& operands, std::size_t n, reach call) {
    const slot& place = slots[n];
    if (place.role != slot_role::sliced) {
        const bool strays = place.gathered || place.role == slot_role::stencil_source;
        return {operands[n].vector, strays ? reach::elsewhere : call, std::nullopt};
    }
    return {operands[n].vector, slots[n - 2].gathered ? reach::elsewhere : call,
            slice_in(slots[n - 1], operands[n - 1])};
}

bool alias_guard::is_hazard(const access& read, const access& written) {
    if (!share_memory(*read.vector, *written.vector)) return false;
    if (!are_in_step(*read.vector, *written.vector)) return true;
    const bool own_items = read.touches == reach::own_index && written.touches == reach::own_index;
    if (!read.slice || !written.slice) return !own_items || read.slice || written.slice;
    if (own_items && are_alike(*read.slice, *written.slice) && has_distinct_items(*read.slice)) return false;
    return may_meet(*read.slice, *written.slice);
}

void alias_guard::add_output(const term& output, reach written) {
    const std::vector<slot>& slots = output.structure->target_slots;
    for (std::size_t n = 0; n < slots.size(); ++n)
        if (slots[n].addressed) outputs_.push_back(access_of(slots, output.operands, n, written));
}

bool alias_guard::overlaps(const term& input) const {
    return std::ranges::any_of(input.operands, [&](const operand& read) {
        return read.vector != nullptr && std::ranges::any_of(outputs_, [&](const access& output) {
                   return share_memory(*read.vector, *output.vector);
               });
    });
}

void alias_guard::protect(term& input, reach read) {
    protect(input.structure->slots, input.operands, read);
}

void alias_guard::protect_target(term& target) {
    protect(target.structure->target_slots, target.operands, reach::elsewhere);
}

void alias_guard::protect(const std::vector<slot>& slots, std::vector<operand>& operands, reach read) {
    for (std::size_t n = 0; n < slots.size(); ++n) {
        if (slots[n].leaf != node_kind::vector || slots[n].addressed) continue;
        const access input = access_of(slots, operands, n, read);
        if (std::ranges::none_of(outputs_, [&](const access& output) { return is_hazard(input, output); }))
            continue;
        operands[n].vector = &snapshot_of(*input.vector);
        operands[n].resizable = nullptr;
        // A slot that repeats another reads through that one's parameter.
        if (slots[n].repeats > 0 && slots[n].repeats <= n) operands[n - slots[n].repeats] = operands[n];
    }
}

const vector_storage& alias_guard::snapshot_of(const vector_storage& original) {
    const auto taken = std::ranges::find(snapshots_, &original, &snapshot::original);
    if (taken != snapshots_.end()) return taken->copy;

    layout shape = original.shape();
    if (!work_.empty()) shape.queues.assign(work_.begin(), work_.end());
    const vector_storage& copy =
        snapshots_.emplace_back(snapshot{&original, vector_storage(original.item_bytes(), shape)}).copy;
    for (std::size_t part = 0; part < shape.parts(); ++part)
        copy_bytes(shape.queues[part], original.part(part), 0, copy.part(part), 0, copy.part(part).bytes());
    return copy;
}

} // namespace vex::detail
