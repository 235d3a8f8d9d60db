#include "primitives/aliasing.hpp"

#include "core/concat.hpp"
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

void alias_guard::add_output(const term& output, reach written) {
    const std::vector<slot>& slots = output.structure->target_slots;
    for (std::size_t n = 0; n < slots.size(); ++n)
        if (slots[n].addressed)
            outputs_.push_back({output.operands[n].vector, slots[n].gathered ? reach::elsewhere : written});
}

bool alias_guard::overlaps(const term& input) const {
    return std::ranges::any_of(input.operands, [&](const operand& read) {
        return read.vector != nullptr && std::ranges::any_of(outputs_, [&](const output_vector& output) {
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
        const vector_storage& input = *operands[n].vector;
        const bool reads_own = read == reach::own_index && !slots[n].gathered;
        const auto is_hazard = [&](const output_vector& output) {
            const bool in_step =
                reads_own && output.written == reach::own_index && are_in_step(input, *output.vector);
            return !in_step && share_memory(input, *output.vector);
        };
        if (std::ranges::any_of(outputs_, is_hazard)) operands[n] = {.vector = &snapshot_of(input)};
    }
}

const vector_storage& alias_guard::snapshot_of(const vector_storage& original) {
    const auto taken = std::ranges::find(snapshots_, &original, &snapshot::original);
    if (taken != snapshots_.end()) return taken->copy;
    vector_storage& copy =
        snapshots_.emplace_back(snapshot{&original, vector_storage(original.item_bytes())}).copy;
    copy.copy_from(original);
    return copy;
}

} // namespace vex::detail
