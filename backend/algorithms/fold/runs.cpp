#include "algorithms/fold/runs.hpp"

#include "algorithms/fold/count_type.hpp"
#include "describe/plain_record.hpp"
#include "runtime/exchange/shared_call.hpp"

namespace vex::detail {
namespace {

fold_operator run_operator(const type_ref& counter, const type_ref& value, const callable& op) {
    const type_ref accumulator = make_plain_record("vex_run_fold", {"runs", "value"}, {counter, value});

    // The first item starts a run, so the zero before it never reaches the user's operator.
    fold_operator within_runs{.accumulator = accumulator,
                              .code = {},
                              .facts = {.is_sum = op->facts.is_sum && op->result->id == value->id},
                              .starts_from_zero = true};
    within_runs.code.alias("acc_t", accumulator)
        .function("combine_values", value, op)
        .include("parts/run_operator.cl");
    return within_runs;
}

} // namespace

runs::runs(const keyed_values& input, const type_ref& value_type, const layout& shape)
    : count_type_(count_type_for(shape.size())), starts_(input.keys, shape),
      items_{run_operator(count_type_, value_type, input.op), starts_.code(input.keys, input.equal),
             value_type->size, value_type->size + 2} {
    shared_call("a fold by key", shape.queues).function(input.equal.function).function(input.op.function);
    items_.source.alias("value_t", value_type)
        .reader("value", value_type, input.values)
        .include("parts/run_source.cl");
}

call_signature signature_of(const char* operation, const keyed_values& input) {
    call_signature signature(operation, input.op);
    signature.add(input.equal);
    signature.add(input.keys);
    signature.add(input.values);
    return signature;
}

} // namespace vex::detail
