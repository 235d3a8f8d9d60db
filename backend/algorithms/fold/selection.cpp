#include "algorithms/fold/selection.hpp"

#include "algorithms/fold/count_type.hpp"

namespace vex::detail {
namespace {

fold_operator count_operator(const type_ref& counter) {
    fold_operator count{.accumulator = counter, .code = {}, .facts = {}, .starts_from_zero = true};
    count.code.alias("acc_t", counter).include("parts/count_operator.cl");
    return count;
}

} // namespace

selection::selection(bound_recipe source, type_ref item_type, std::size_t size)
    : item_type_(std::move(item_type)), items_{count_operator(count_type_for(size)), std::move(source),
                                               widest_column(item_type_), widest_column(item_type_)} {}

selection selection::where(const term& items, const term& condition, std::size_t size) {
    // A CPU tests conditions in vectors, and there are none of bool.
    const type_ref& flag = condition.type()->is_arithmetic() ? condition.type() : type_of<std::int32_t>();

    // A condition usually reads the vectors that the items do, and the kernel then loads and holds them once.
    bound_recipe source;
    source.alias("payload_t", items.type())
        .alias("condition_t", flag)
        .reader("payload", items.type(), with_shared_loads(items))
        .reader("condition", flag, with_shared_loads(condition))
        .include("parts/condition_source.cl");
    return {std::move(source), items.type(), size};
}

compacting_scan selection::kept(rejected others) const {
    compacting_scan selected{items_, sink_kind::selects, {}, item_type_};
    selected.code.constant("APPENDS_REJECTED", others == rejected::appended).include("parts/select_sink.cl");
    return selected;
}

} // namespace vex::detail
