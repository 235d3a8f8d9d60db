#include "primitives/stencil.hpp"

#include <vexil/detail/primitives.hpp>

#include <cstring>

namespace vex::detail {
namespace {

bool may_share(const slot& a, const slot& b) {
    return a.tag == b.tag && a.leaf == b.leaf && a.type->id == b.type->id && a.role == b.role &&
           a.gathered == b.gathered && a.addressed == b.addressed;
}

bool have_equal_data(const slot& place, const operand& a, const operand& b) {
    if (place.takes_buffer())
        return a.vector == b.vector && a.memory == b.memory && a.deferred == b.deferred && a.value == b.value;
    if (a.stride != 0 || b.stride != 0) return a.stride == b.stride && a.value == b.value;
    return a.length == b.length && std::memcmp(a.value, b.value, place.type->size) == 0;
}

std::size_t distance_to_original(const std::vector<slot>& slots, const std::vector<operand>& operands,
                                 std::size_t n) {
    for (std::size_t earlier = 0; earlier < n; ++earlier)
        if (may_share(slots[earlier], slots[n]) && have_equal_data(slots[n], operands[earlier], operands[n]))
            return n - earlier;
    return 0;
}

} // namespace

void specialise(term& lowered) {
    expr_node special = *lowered.structure;
    hasher id;
    id.add(special.id);
    for (std::size_t n = 0; n < special.slots.size(); ++n) {
        slot& place = special.slots[n];
        if (place.tag != 0) place.repeats = distance_to_original(special.slots, lowered.operands, n);
        if (place.role == slot_role::stencil_source && place.around.width == 0)
            place.around = window_to_compile(lowered.operands[n + 1]);
        id.add(place.repeats).add(place.around.width).add(place.around.before);
    }
    special.id = id.finish();
    lowered.structure = std::make_shared<const expr_node>(std::move(special));
}

} // namespace vex::detail
