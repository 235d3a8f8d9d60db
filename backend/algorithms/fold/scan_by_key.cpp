#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/runs.hpp"
#include "algorithms/fold/scan_engine.hpp"
#include "launch/known_launches.hpp"
#include "runtime/exchange/shared_call.hpp"

namespace vex::detail {

void scan_by_key(scan_kind kind, keyed_values input, const term& output, const void* init) {
    const char* operation = kind == scan_kind::exclusive ? "exclusive_scan_by_key" : "inclusive_scan_by_key";
    if (input.op->facts.is_exact_sum) refuse_exact_plus(); // before the output is sized
    call_signature signature = signature_of(operation, input);
    signature.add(output);
    signature.add_bytes(init, output.type()->size);
    repeat_or_do(signature, [&] {
        layout_finder operands(operation);
        const layout shape =
            operands.target("output", output).input("keys", input.keys).input("values", input.values).find();
        shared_call(operation, shape.queues).value("the initial value", *output.type(), init);
        operands.size_targets(shape);
        scan_within_runs(kind, input, output, init, shape);
    });
}

void scan_within_runs(scan_kind kind, keyed_values input, const term& output, const void* init,
                      const layout& shape) {
    if (shape.size() == 0) return;

    alias_guard aliases;
    aliases.add_output(output, reach::own_index);
    aliases.protect(input.keys, reach::elsewhere);
    aliases.protect(input.values, reach::own_index);

    const type_ref& type = computed_type(output.type());
    sink out;
    out.code.constant("EXCLUSIVE", kind == scan_kind::exclusive).constant("HAS_RUN_INIT", init != nullptr);
    out.code.alias("result_t", type).writer("result", type, output);
    if (init != nullptr) out.code.reader("run_init", type, scalar_term(output.type(), init));
    out.code.include("parts/run_scan_sink.cl");

    const runs keyed(input, type, shape);
    scan(keyed.items(), out, nullptr, shape);
}

} // namespace vex::detail
