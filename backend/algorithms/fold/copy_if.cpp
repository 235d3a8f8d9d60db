#include "algorithms/fold/selection.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

namespace vex::detail {

std::size_t copy_if(term items, term condition, const term& outputs) {
    compaction results("copy_if", {{"items", items}, {"condition", condition}}, columns_of(outputs));
    return results.fill(selection::where(items, condition, results.shape().size()).kept());
}

std::size_t copy_if_into(term items, term condition, const term& outputs) {
    compaction results("copy_if_into", {{"items", items}, {"condition", condition}}, columns_of(outputs));
    return results.fill(selection::where(items, condition, results.shape().size()).kept(),
                        output_size::given);
}

void copy_if_into(term items, term condition, const term& outputs, const scalar_storage& count) {
    call_signature signature("copy_if_into", {});
    signature.add(items);
    signature.add(condition);
    signature.add(outputs);
    repeat_or_compact(signature, count, [&] {
        compaction results("copy_if_into", {{"items", items}, {"condition", condition}}, columns_of(outputs),
                           count_place::devices);
        results.fill(selection::where(items, condition, results.shape().size()).kept(), count);
    });
}

} // namespace vex::detail
