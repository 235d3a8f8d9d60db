#include "engines/reduce.hpp"
#include "primitives/operands.hpp"
#include "runtime/ranks.hpp"

#include <vexil/detail/primitives.hpp>

#include <cstring>

namespace vex::detail {

bool reduce(const term& input, const type_ref& type, const function_ref& op, const void* init,
            const queue_list& queues, void* result) {
    const layout shape = layout_finder("Reductor").input("expression", input).find(queues);
    if (shape.size() == 0) return false;

    const fold_operator combine = plain_operator(type, op);
    std::vector<std::byte> summaries = summarise(fold_of_values(combine, input), shape);
    if (init != nullptr)
        summaries.insert(summaries.begin(), static_cast<const std::byte*>(init),
                         static_cast<const std::byte*>(init) + type->size);

    if (summaries.size() == type->size) {
        std::memcpy(result, summaries.data(), type->size);
    } else {
        // The operator may exist only on the device, so the first one folds the summaries.
        on_first_device(shape.queues, [&](const backend::command_queue& queue) {
            const buffer gathered(queue, summaries.size(), summaries.data());
            reduce_site(fold_of_values(combine, buffer_term(type, gathered)),
                        {queue, 0, 0, summaries.size() / type->size})
                .read_bytes(queue, 0, type->size, result, completion::blocking);
        });
    }
    return true;
}

} // namespace vex::detail
