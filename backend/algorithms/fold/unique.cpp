#include "algorithms/fold/run_starts.hpp"
#include "algorithms/fold/selection.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

namespace vex::detail {

std::size_t unique(term keys, const callable& equal, const term& outputs) {
    compaction results("unique", {{"keys", keys}}, columns_of(outputs));
    shared_call("unique", results.shape().queues).function(equal.function);
    const run_starts starts(keys, results.shape());
    bound_recipe source = starts.code(keys, equal);
    source.include("parts/unique_source.cl");
    return results.fill(selection(std::move(source), keys.type(), results.shape().size()).kept());
}

} // namespace vex::detail
