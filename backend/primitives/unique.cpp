#include "primitives/run_starts.hpp"
#include "primitives/selection.hpp"

#include <vexil/detail/compaction_primitives.hpp>

namespace vex::detail {

std::size_t unique(const term& keys, const function_ref& equal, const term& outputs) {
    compaction results("unique", {{"keys", keys}}, columns_of(outputs));
    const run_starts starts(keys, results.shape());
    fragment source = starts.code(keys, equal);
    source.include("thread/unique_source.cl");
    return results.resizing(selection(std::move(source), keys.type(), results.shape().size()).kept());
}

} // namespace vex::detail
