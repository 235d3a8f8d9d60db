#include "primitives/runs.hpp"

#include "core/plain_record.hpp"
#include "primitives/rank.hpp"

namespace vex::detail {
namespace {

fold_operator run_operator(const type_ref& rank, const type_ref& value, const function_ref& op) {
    const type_ref accumulator = make_plain_record("vex_run_fold", {"runs", "value"}, {rank, value});

    // The first item starts a run, so the zero before it never reaches the user's operator.
    fold_operator within_runs{.accumulator = accumulator,
                              .code = {},
                              .facts = {.is_sum = op->facts.is_sum && op->result->id == value->id},
                              .starts_from_zero = true};
    within_runs.code.alias("acc_t", accumulator)
        .function("combine_values", value, op)
        .include("thread/run_operator.cl");
    return within_runs;
}

} // namespace

runs::runs(const keyed_values& input, const type_ref& value_type, const layout& shape)
    : rank_type_(rank_type_for(shape.size())), starts_(input.keys, shape),
      items_{run_operator(rank_type_, value_type, input.op), starts_.code(input.keys, input.equal),
             value_type->size, value_type->size + 2} {
    items_.source.alias("value_t", value_type)
        .reader("value", value_type, input.values)
        .include("thread/run_source.cl");
}

} // namespace vex::detail
