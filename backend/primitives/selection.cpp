#include "primitives/selection.hpp"

#include "primitives/rank.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

fold_operator count_operator(const type_ref& rank) {
    fold_operator count{.accumulator = rank, .code = {}, .facts = {}, .starts_from_zero = true};
    count.code.alias("acc_t", rank).include("thread/count_operator.cl");
    return count;
}

} // namespace

selection::selection(fragment source, type_ref item_type, std::size_t size)
    : item_type_(std::move(item_type)), items_{count_operator(rank_type_for(size)), std::move(source),
                                               widest_column(item_type_), item_type_->size} {
    // A thread starts all its loads at once, so for a while it holds what the condition reads too.
    items_.held_bytes = std::max(items_.held_bytes, items_.measure().read_item);
}

selection selection::where(const term& items, const term& condition, std::size_t size) {
    fragment source;
    source.alias("payload_t", items.type())
        .alias("condition_t", condition.type())
        .reader("payload", items.type(), items)
        .reader("condition", condition.type(), condition)
        .include("thread/condition_source.cl");
    return {std::move(source), items.type(), size};
}

sink selection::sink_to(const std::vector<term>& targets, rejected others) const {
    sink out{.kind = sink_kind::selects, .payload_bytes = item_type_->size};
    out.code.constant("APPENDS_REJECTED", others == rejected::appended)
        .writer("output", item_type_, join_columns(targets))
        .include("thread/select_sink.cl");
    return out;
}

compacting_scan selection::kept() const {
    return {items_, [this](const std::vector<term>& targets) { return sink_to(targets, rejected::dropped); }};
}

} // namespace vex::detail
