#include "primitives/selection.hpp"

#include <vexil/detail/compaction_primitives.hpp>

namespace vex::detail {

std::size_t copy_if(const term& items, const term& condition, const term& outputs) {
    compaction results("copy_if", {{"items", items}, {"condition", condition}}, columns_of(outputs));
    return results.resizing(selection::where(items, condition, results.shape().size()).kept());
}

std::size_t copy_if_into(const term& items, const term& condition, const term& outputs) {
    compaction results("copy_if_into", {{"items", items}, {"condition", condition}}, columns_of(outputs));
    return results.into(selection::where(items, condition, results.shape().size()).kept());
}

} // namespace vex::detail
