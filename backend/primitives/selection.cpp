#include "primitives/selection.hpp"

#include "core/remembered.hpp"
#include "primitives/rank.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

fold_operator count_operator(const type_ref& rank) {
    fold_operator count{.accumulator = rank, .code = {}, .facts = {}, .starts_from_zero = true};
    count.code.alias("acc_t", rank).include("thread/count_operator.cl");
    return count;
}

/// A condition usually reads the vectors that the items do. Told of that, the kernel loads and holds them
/// once. The reader of the result must come right after that of `items`.
term sharing_loads(const term& condition, const term& items) {
    short_list<const vector_storage*> streamed;
    const auto note = [&](const slot& place, const operand& bound) {
        streamed.push_back(place.is_streamed() ? bound.vector : nullptr);
    };
    for (std::size_t n = 0; n < items.operands.size(); ++n)
        note(items.structure->slots[n], items.operands[n]);

    short_list<std::size_t> repeats;
    hasher pattern;
    pattern.add(condition.structure->id);
    for (std::size_t n = 0; n < condition.operands.size(); ++n) {
        const slot& place = condition.structure->slots[n];
        note(place, condition.operands[n]);
        const auto distance = streamed.end() - 1 - std::ranges::find(streamed, streamed.back());
        repeats.push_back(streamed.back() != nullptr ? static_cast<std::size_t>(distance) : place.repeats);
        pattern.add(repeats.back());
    }

    const digest id = pattern.finish();
    const auto describe = [&] {
        expr_node shared = *condition.structure;
        for (std::size_t n = 0; n < repeats.size(); ++n)
            shared.slots[n].repeats = repeats[n];
        shared.id = id;
        return std::make_shared<const expr_node>(std::move(shared));
    };
    return {remembered(describe, id), condition.operands};
}

} // namespace

selection::selection(fragment source, type_ref item_type, std::size_t size)
    : item_type_(std::move(item_type)), items_{count_operator(rank_type_for(size)), std::move(source),
                                               widest_column(item_type_), widest_column(item_type_)} {}

selection selection::where(const term& items, const term& condition, std::size_t size) {
    // A CPU tests conditions in vectors, and there are none of bool.
    const type_ref& flag = condition.type()->is_arithmetic() ? condition.type() : type_of<std::int32_t>();
    fragment source;
    source.alias("payload_t", items.type())
        .alias("condition_t", flag)
        .reader("payload", items.type(), items)
        .reader("condition", flag, sharing_loads(condition, items))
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
