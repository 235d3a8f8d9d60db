#include "engines/search.hpp"

#include "engines/sort_tuning.hpp"

namespace vex::detail {

void search(const site& where, const haystack& sorted, bound_kind kind, const term& needles,
            const term& earlier, const term& positions) {
    if (where.size == 0) return;
    const type_ref& key = needles.type();
    fragment code;
    code.constant("UPPER", kind == bound_kind::upper)
        .alias("key_t", key)
        .function("comes_before", key, sorted.order)
        .reader("sorted", key, sorted.keys)
        .reader("needle", key, needles)
        .reader("position", positions.type(), earlier)
        .writer("position", positions.type(), positions)
        .include("device/search.cl");
    const launch_plan plan = plan_search(where, key->size);
    std::move(code).launch(where, plan, "search", plan.shape.tiles(where.size),
                           argument_list().add(where.size).add(sorted.size));
}

} // namespace vex::detail
