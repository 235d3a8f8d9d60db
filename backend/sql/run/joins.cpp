#include "sql/run/joins.hpp"

#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

#include <bit>
#include <cmath>
#include <ranges>

namespace vex::detail::sql {
namespace {

// A join that keeps more of the rows than this is not worth using as a filter.
constexpr double weakest_filter = 0.75;

relation paired(relation left, const relation& right, const row_pairs& pairs, const key_index& index) {
    if (index.is_direct() && pairs.left.size() == left.size)
        left.keep.reset();
    else
        left = left.gathered(pairs.left);
    left.columns.merge(right.gathered(pairs.right).columns);
    return left;
}

row_pairs kept_pairs(const row_pairs& pairs, const relation& both) {
    if (!both.keep) return pairs;
    const untyped_vector kept = both.kept_rows();
    const work_range rows = both.all().resized(kept.size());
    return {stored(rows, gather_term(kept.items(), pairs.left.items())),
            stored(rows, gather_term(kept.items(), pairs.right.items()))};
}

/// The pairs, and then the rows of the left side that are not marked, beside NULLs.
relation with_unmatched(const relation& left, const relation& right, const row_pairs& pairs,
                        const untyped_vector& marks) {
    relation lone = left;
    lone.restrict_to(formula(type_of<int>(), "return !matched;", {{"matched", items_of(marks)}}));
    const untyped_vector lone_rows = lone.kept_rows();

    const work_range rows = left.all().resized(pairs.left.size() + lone_rows.size());
    if (rows.size > most_rows) decline("a join has more than {} rows on one device", most_rows);
    const auto extended = [&](const untyped_vector& first, const std::string& later) {
        return stored(rows,
                      formula(type_of<row_index>(), formatted("return i < count ? first[i] : {};", later),
                              {{"first", first.address()},
                               {"lone", lone_rows.address()},
                               {"count", scalar_of(static_cast<row_index>(first.size()))},
                               {"i", row_numbers(rows.size)}}));
    };
    relation both = left.gathered(extended(pairs.left, "lone[i - count]"));
    const column partners(kind::integer, items_of(extended(pairs.right, null_text(type_of<row_index>()))),
                          true);
    for (const auto& [name, items] : right.columns)
        both.columns[name] = rows.size == 0 ? column() : lightened(rows, looked_up(partners, items));
    return both;
}

std::uint64_t sources_of(const std::vector<node_ref>& expressions) {
    std::uint64_t all = 0;
    for (const node_ref& each : expressions)
        all |= each->sources;
    return all;
}

} // namespace

joiner::joiner(const query_plan& plan, std::size_t driver, std::vector<relation> tables,
               std::vector<std::size_t> sizes, evaluator& evaluate, join_limits limits)
    : plan_(plan), tables_(std::move(tables)), sizes_(std::move(sizes)), evaluate_(evaluate),
      limits_(limits) {
    steps_ = order_joins(plan, driver, [&](const join_step& step) { return growth_by(step); });
    filter_tables(steps_);
    if (steps_.size() > 2)
        steps_ = order_joins(plan, driver, [&](const join_step& step) { return growth_by(step); });
    tables_[driver].columns.clear();
}

// A table comes after the one through which it joins, so going backwards finishes each before its use.
void joiner::filter_tables(const std::vector<join_step>& steps) {
    for (const join_step& step : steps | std::views::drop(1) | std::views::reverse) {
        relation& own = tables_[step.source];
        filter_by(step.filters, own);
        own = own.compacted();

        const std::uint64_t through = sources_of(step.known_keys);
        if (!std::has_single_bit(through) || growth_by(step) > weakest_filter) continue;
        const std::size_t parent = std::countr_zero(through);
        if (parent == steps.front().source || plan_.sources[parent].is_left_joined) continue;
        relation& other = tables_[parent];
        other.restrict_to(index_for(step).has_match(other.all(), known_keys(step, other)));
        sizes_[step.source] = own.size;
    }
}

/// At most, in the tables as they were loaded.
double joiner::distinct_keys(const std::vector<node_ref>& keys) const {
    double values = 1;
    std::size_t rows = 1;
    for (const node_ref& key : keys) {
        const std::size_t source = std::countr_zero(key->sources);
        const auto found = tables_[source].columns.find(key->text);
        const bool has_bounds = found != tables_[source].columns.end() && !found->second.is_floating();
        values *= has_bounds ? static_cast<double>(found->second.bounds.span()) + 1 : HUGE_VAL;
        rows = std::max(rows, sizes_[source]);
    }
    return std::min(values, static_cast<double>(rows));
}

/// The rows that the step is likely to make of each. A stored table is taken to have had every key that is
/// looked for in it, before it was filtered; the result of a query may have only some.
double joiner::growth_by(const join_step& step) const {
    double keys = distinct_keys(step.own_keys);
    if (plan_.sources[step.source].table == nullptr) keys = std::max(keys, distinct_keys(step.known_keys));
    return std::max(static_cast<double>(tables_[step.source].size) / keys, step.is_left ? 1.0 : 0.0);
}

const key_index& joiner::index_for(const join_step& step) {
    std::string name = formatted("{}", step.source);
    for (const node_ref& key : step.own_keys)
        name += key->text;
    if (const auto known = indexes_.find(name); known != indexes_.end()) return known->second;

    const relation& own = tables_[step.source];
    key_index index(own.all(), evaluate_(step.own_keys, own),
                    step.joins_by_key ? key_index::use::pairs_by_key : key_index::use::pairs,
                    sizes_[steps_.front().source], limits_.index_bytes);
    limits_.index_bytes -= std::min(index.bytes(), limits_.index_bytes);
    return indexes_.emplace(name, std::move(index)).first->second;
}

std::vector<column> joiner::known_keys(const join_step& step, const relation& rows) {
    std::vector<column> keys = evaluate_(step.known_keys, rows);
    for (std::size_t n = 0; n < keys.size(); ++n) {
        const column own = as_varying(rows.all(), index_for(step).keys()[n]);
        keys[n] =
            evaluate_.comparable({keys[n], step.known_keys[n]->prefers}, {own, step.own_keys[n]->prefers})
                .first;
    }
    return keys;
}

void joiner::filter_by(const std::vector<node_ref>& conditions, relation& rows) {
    for (const node_ref& condition : conditions)
        evaluate_.filter(rows, *condition);
}

bool joiner::join(const relation& driving, const piece_consumer& take) {
    const bool is_plain = steps_.size() == 1 && steps_.front().after.empty();
    const std::size_t most = is_plain ? most_rows : limits_.pieces.most;
    for (std::size_t first = 0; first < driving.size; first += most) {
        relation rows = driving.part(first, std::min(most, driving.size - first));
        filter_by(steps_.front().filters, rows);
        if (!after_step(0, std::move(rows), take)) return false;
    }
    return true;
}

bool joiner::after_step(std::size_t number, relation rows, const piece_consumer& take) {
    for (const node_ref& condition : steps_[number].after) {
        if (condition->has_correlation) rows = rows.compacted();
        evaluate_.filter(rows, *condition);
    }
    if (rows.size == 0) return true;
    if (number + 1 == steps_.size()) return take(rows);
    return take_step(steps_[number + 1], std::move(rows),
                     [&](const relation& joined) { return after_step(number + 1, joined, take); });
}

bool joiner::take_step(const join_step& step, relation rows, const piece_consumer& take) {
    if (growth_by(step) > weakest_filter) rows = rows.compacted();
    const key_index& index = index_for(step);
    const relation& own = tables_[step.source];
    const untyped_vector matched = zeros_for(rows.all().resized(step.is_left ? rows.size : 0));
    return index.for_each_piece(rows, known_keys(step, rows), limits_.pieces, [&](const row_pairs& pairs) {
        relation both = paired(rows, own, pairs, index);
        if (!index.is_exact()) filter_by(step.equalities, both);
        filter_by(step.on, both);
        if (!step.is_left) return take(both);

        const row_pairs kept = kept_pairs(pairs, both);
        raise_marks(matched, rows.all().resized(kept.left.size()), kept.left.items());
        return take(pairs.is_last ? with_unmatched(rows, own, kept, matched)
                                  : paired(rows, own, kept, index));
    });
}

} // namespace vex::detail::sql
