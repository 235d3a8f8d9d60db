#include "algorithms/axes/assign_arrays.hpp"

#include "algorithms/axes/computed.hpp"

namespace vex::detail {
namespace {

bool computes_into(const term& target, const term& value) {
    if (target.structure->id != value.structure->id || value.structure->kind != node_kind::vector) return false;
    const computed_array* array = computed_array::of(value.operands.front());
    const vector_storage& items = vector_of(target);
    if (array == nullptr || value.operands.front().map || items.size() == 0 ||
        items.size() != items_in(array->shape) || items.shape().queues != array->queues ||
        items.shape().offsets != array->result_layout().offsets || array->reads(items))
        return false;
    array->compute(items);
    return true;
}

} // namespace

bool assign_arrays(term& target, term& value, std::span<const update_rule> rules, const queue_list& queues) {
    settle(target, value);
    if (queues.empty() && target.structure->kind != node_kind::tuple)
        for (const operand& bound : value.operands)
            if (bound.is_computed && computed_array::of(bound)->assign(target, value, rules.data())) return true;
    return rules.empty() && queues.empty() && computes_into(target, value);
}

} // namespace vex::detail
