#include "algorithms/fold/selection.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

namespace vex::detail {
namespace {

compaction keep_where(const char* operation, term& items, term& condition, const term& outputs,
                      count_place count = count_place::host) {
    const auto describe = [&items, &condition](const layout& shape) {
        return selection::where(items, condition, shape.size()).kept();
    };
    return {operation, {{"items", items}, {"condition", condition}}, {}, columns_of(outputs), describe,
            count};
}

} // namespace

std::size_t copy_if(term items, term condition, const term& outputs) {
    return keep_where("copy_if", items, condition, outputs).fill();
}

std::size_t copy_if_into(term items, term condition, const term& outputs) {
    return keep_where("copy_if_into", items, condition, outputs).fill(output_size::given);
}

void copy_if_into(term items, term condition, const term& outputs, const scalar_storage& count) {
    const char* operation = "copy_if_into";
    call_signature signature(operation, {});
    signature.add(items);
    signature.add(condition);
    signature.add(outputs);
    repeat_or_compact(signature, count, [&] {
        keep_where(operation, items, condition, outputs, count_place::devices).fill(count);
    });
}

} // namespace vex::detail
