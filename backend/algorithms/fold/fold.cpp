#include "algorithms/fold/fold.hpp"

#include <algorithm>

namespace vex::detail {

fold_operator plain_operator(const type_ref& type, const callable& op) {
    fold_operator plain{type, {}, op->result->id == type->id ? op->facts : operator_facts{}};
    plain.code.alias("acc_t", type).function("combine_values", type, op).include("parts/plain_operator.cl");
    return plain;
}

workload fold::measure() const {
    workload work{.widest_item = value_bytes, .held_item = held_bytes, .accumulator = op.accumulator->size};
    work.fed_pack = fed_pack;
    work.read_item = fed_bytes;
    source.measure(work);
    return work;
}

bound_recipe fold::code() const {
    bound_recipe both;
    both.append(op.code)
        .constant("COMMUTES", op.facts.commutes)
        .constant("IS_SUM", op.facts.is_sum)
        .constant("STARTS_FROM_ZERO", op.starts_from_zero)
        .append(source);
    return both;
}

std::size_t widest_column(const type_ref& type) {
    return std::ranges::max(column_types(type), {}, &type_info::size)->size;
}

fold fold_of_values(const fold_operator& op, const term& values) {
    fold items{op, {}, op.accumulator->size, op.accumulator->size};
    items.op.facts.is_sum &= op.accumulator->is_arithmetic(); // whole folds of runs do not simply add
    items.source.alias("value_t", op.accumulator)
        .reader("value", op.accumulator, values)
        .include("parts/value_source.cl");
    return items;
}

} // namespace vex::detail
