#include "algorithms/fold/run_starts.hpp"
#include "algorithms/fold/selection.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

namespace vex::detail {

std::size_t unique(term keys, const callable& equal, const term& outputs) {
    const auto describe = [&](const layout& shape) {
        bound_recipe source = run_starts(keys, shape).code(keys, equal);
        source.include("parts/unique_source.cl");
        return selection(std::move(source), keys.type(), shape.size()).kept();
    };
    compaction results("unique", {{"keys", keys}}, {equal}, columns_of(outputs), describe);
    shared_call("unique", results.shape().queues).function(equal.function);
    return results.fill();
}

} // namespace vex::detail
