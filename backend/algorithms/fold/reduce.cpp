#include "algorithms/each/operands.hpp"
#include "algorithms/fold/exact_total.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

#include <cstring>

namespace vex::detail {

bool reduce(term input, const type_ref& type, const callable& op, const void* init, const queue_list& queues,
            void* result) {
    call_signature signature(type->id);
    if (init != nullptr || op->facts.is_exact_sum) signature.refuse();
    signature.add(op);
    signature.add(input);
    repeatable_call call(signature, reduction_scratch);
    if (call.is_known()) {
        reduce_again(call, type->size, awaited_result)
            .read_bytes(call.queue(), 0, type->size, result, completion::blocking);
        return true;
    }

    const layout shape = layout_finder("Reductor").input("expression", input).find(queues);
    shared_call("Reductor", shape.queues).function(op.function).value("the initial value", *type, init);
    if (op->facts.is_exact_sum)
        return sum_exactly_to_host({"Reductor", op, type}, input, shape, init, result);
    if (shape.size() == 0) return false;

    const fold_operator combine = plain_operator(type, op);
    std::vector<std::byte> summaries = summarise(fold_of_values(combine, input), shape);
    call.learn();
    if (init != nullptr)
        summaries.insert(summaries.begin(), static_cast<const std::byte*>(init),
                         static_cast<const std::byte*>(init) + type->size);

    if (summaries.size() == type->size) {
        std::memcpy(result, summaries.data(), type->size);
    } else {
        // The operator may exist only on the device, so the first one folds the summaries.
        on_first_device(shape.queues, [&](const backend::command_queue& queue) {
            const buffer gathered(queue, summaries.size(), summaries.data());
            reduce_range(fold_of_values(combine, buffer_term(type, gathered)),
                         {queue, 0, 0, summaries.size() / type->size})
                .read_bytes(queue, 0, type->size, result, completion::blocking);
        });
    }
    return true;
}

} // namespace vex::detail
