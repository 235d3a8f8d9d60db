#include "terms/resident_value.hpp"

#include "base/text.hpp"

#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {

const buffer& resident_value::copy_for(const backend::command_queue& queue) const {
    if (const auto own = std::ranges::find(copies, queue, &copy::queue); own != copies.end())
        return own->memory;
    for (const copy& each : copies)
        if (each.queue.context() == queue.context()) return each.memory;
    throw error(
        formatted("a device_scalar is used on {}, in a context that it was not made for; construct it from "
                  "the queues of the vectors that it meets",
                  queue.device().name()));
}

void resident_value::require_usable_on(const backend::command_queue& queue) const {
    if (!copies.empty()) copy_for(queue);
    for (const operand& bound : formula.operands)
        if (const resident_value* inner = resident_in(bound)) inner->require_usable_on(queue);
}

resident_data allocate_resident(const queue_list& queues, std::size_t bytes, resident_value::origin made_by) {
    const auto made = std::make_shared<resident_value>();
    made->made_by = made_by;
    for (const backend::command_queue& queue : queues)
        made->copies.push_back({queue, buffer(queue, bytes)});
    return made;
}

resident_data resident_of(const vector_storage& copies, resident_value::origin made_by) {
    const auto made = std::make_shared<resident_value>();
    made->made_by = made_by;
    for (std::size_t part = 0; part < copies.shape().parts(); ++part)
        made->copies.push_back({copies.shape().queues[part], copies.part(part)});
    return made;
}

// Its operands share no parameters, so a kernel can work formulas out from its last slot to its first.
resident_data resident_formula(term formula, resident_value::origin made_by) {
    const auto made = std::make_shared<resident_value>();
    made->made_by = made_by;
    made->depth = 1;
    for (operand& bound : formula.operands) {
        const resident_value* inner = resident_in(bound);
        made->leaves += inner != nullptr ? inner->leaves : 1;
        if (inner != nullptr) made->depth = std::max(made->depth, inner->depth + 1);
        bound.mark = 0;
    }
    made->formula = std::move(formula);
    return made;
}

resident_data resident_number(const type_ref& type, const void* number, const queue_list& meant_for) {
    const auto made = std::make_shared<resident_value>();
    made->meant_for = meant_for;
    made->formula = scalar_term(type, number);
    made->formula.operands.front().mark = 0;
    made->leaves = 2;
    return made;
}

} // namespace vex::detail
