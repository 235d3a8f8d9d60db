#include "sql/run/joins.hpp"

#include "sql/values/storing.hpp"
#include "terms/formula.hpp"

namespace vex::detail::sql {
namespace {

void filter_by(const std::vector<node_ref>& conditions, relation& rows, evaluator& evaluate) {
    for (const node_ref& condition : conditions)
        evaluate.filter(rows, *condition);
}

relation paired(const relation& left, const relation& right, const row_pairs& pairs) {
    relation both = left.gathered(pairs.left);
    both.columns.merge(right.gathered(pairs.right).columns);
    return both;
}

/// Drops the pairs that fail one of the conditions.
row_pairs sifted(const row_pairs& pairs, relation both, const std::vector<node_ref>& conditions,
                 evaluator& evaluate) {
    filter_by(conditions, both, evaluate);
    const untyped_vector kept = both.kept_rows();
    const work_range rows = both.all().resized(kept.size());
    return {stored(rows, gather_term(kept.items(), pairs.left.items())),
            stored(rows, gather_term(kept.items(), pairs.right.items()))};
}

/// The pairs, and then the rows of the left side that are in none, beside NULLs.
relation with_unmatched(const relation& left, const relation& right, const row_pairs& pairs) {
    relation lone = left;
    const term matched = marked_rows(left.all(), left.all().resized(pairs.left.size()), pairs.left.items());
    lone.restrict_to(formula(type_of<int>(), "return !matched;", {{"matched", matched}}));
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
        both.columns[name] = rows.size == 0 ? column() : looked_up(partners, items);
    return both;
}

relation join_step_of(const join_step& step, const relation& left, const relation& right,
                      evaluator& evaluate) {
    std::vector<std::pair<column, column>> keys;
    keys.reserve(step.keys.size());
    for (const auto& [known, added] : step.keys)
        keys.push_back(evaluate.comparable({evaluate(*known, left), known->prefers},
                                           {evaluate(*added, right), added->prefers}));
    row_pairs pairs =
        matching_rows(left, right, keys, step.joins_by_key ? right_keys::distinct : right_keys::may_repeat);

    std::vector<node_ref> conditions = step.on;
    if (!pairs.is_exact) conditions.insert(conditions.end(), step.equalities.begin(), step.equalities.end());
    if (!conditions.empty()) pairs = sifted(pairs, paired(left, right, pairs), conditions, evaluate);
    return step.is_left ? with_unmatched(left, right, pairs) : paired(left, right, pairs);
}

} // namespace

relation join_tables(const std::vector<join_step>& steps, std::vector<relation> tables, evaluator& evaluate) {
    for (std::size_t n = 0; n < steps.size(); ++n)
        filter_by(steps[n].filters, tables[n], evaluate);
    relation rows = std::move(tables.front());
    for (std::size_t n = 1; n < steps.size(); ++n) {
        rows = join_step_of(steps[n], rows, tables[n], evaluate);
        filter_by(steps[n].after, rows, evaluate);
    }
    return rows;
}

} // namespace vex::detail::sql
