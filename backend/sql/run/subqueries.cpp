#include "sql/run/subqueries.hpp"

#include "sql/run/execute.hpp"
#include "sql/run/ordering.hpp"
#include "sql/values/logic.hpp"
#include "sql/values/storing.hpp"
#include "sql/values/strings.hpp"

namespace vex::detail::sql {
namespace {

// SQLite stops at an outer row's first match, so it is the quicker where there are very many.
constexpr std::size_t most_matches_per_row = 32;
constexpr std::size_t negligible_matches = std::size_t{1} << 22;

/// Converts the sides as IN does. It may round an integer to a real first, which = never does.
std::pair<column, column> sides_of_in(evaluator& evaluate, const evaluator::side& item,
                                      const evaluator::side& listed) {
    if (item.items.is_floating() || listed.items.is_floating())
        item.items.bounds.hull(listed.items.bounds).require_fit_in_double();
    return evaluate.comparable(item, listed);
}

void require_one_row(bool holds) {
    if (!holds) decline("a subquery gives several rows, in no stated order, where one is wanted");
}

/// The totals at these places, or where there is none, what the aggregate makes of no rows.
column or_empty_total(const work_range& rows, const node& aggregate, const column& places,
                      const column& totals) {
    if (!is_among(aggregate.word, {"count", "total"})) return looked_up(places, totals);
    return chosen_from(rows, places.items, totals,
                       aggregate.word == "count" ? constant_column(0) : constant_column(0.0));
}

} // namespace

column subquery_runner::operator()(const node& subquery, const std::vector<column>& operands,
                                   const relation& rows) {
    if (rows.size == 0) return {};
    if (!subquery.plan->is_correlated())
        return subquery.word == "in" ? membership(subquery, operands.front(), rows)
                                     : constant_column(single_value(subquery));

    const auto [firsts, group_of_row] = distinct_rows(rows, operands);
    if (firsts.size() == 0) return {};
    stretch outer{rows.queue, firsts.size()};
    outer.columns.emplace_back(kind::integer, row_numbers(outer.size), false,
                               range{0, static_cast<std::int64_t>(outer.size) - 1});
    for (const column& operand : operands)
        outer.columns.push_back(
            lightened(outer.all(), as_varying(outer.all(), gathered(items_of(firsts), operand))));
    run_site site{owner_.device_of(rows.queue), &outer};
    site.may_stop_early = subquery.word != "scalar";
    const column results =
        site.may_stop_early ? any_match(subquery, site) : first_values(*subquery.plan, site);
    return gathered(items_of(group_of_row), lightened(outer.all(), results));
}

value subquery_runner::single_value(const node& subquery) {
    const subquery_plan& plan = *subquery.plan;
    if (const auto known = values_.find(&plan); known != values_.end()) return known->second;
    const stretch all = owner_.whole(plan.rows, {});
    if (subquery.word == "exists") return values_[&plan] = std::int64_t{all.size > 0 ? 1 : 0};

    require_one_row(all.size < 2 || plan.is_ordered);
    value first;
    if (all.size > 0)
        download(all.all().resized(1), {all.columns.front()},
                 [&](std::size_t, const value_view& item) { first = value_of(item); });
    return values_[&plan] = first;
}

// Integers are marked in a grid, where repeats do no harm. Other values are looked for by their hashes.
const subquery_runner::value_set& subquery_runner::set_of(const subquery_plan& plan, std::size_t device,
                                                          std::size_t probes) {
    if (const auto known = sets_.find({&plan, device}); known != sets_.end()) return known->second;
    if (!lists_.contains(&plan)) lists_.emplace(&plan, owner_.whole(plan.rows, {}));
    const stretch all = owner_.moved(lists_.at(&plan), device);
    const column& listed = all.columns.front();
    const bool has_null = listed.nullable && rows_where(all.all(), is_present(listed)).size() < all.size;

    const std::size_t room = std::max(owner_.tables().working_bytes() / 2, negligible_work_bytes);
    work_range rows = all.all();
    column keys = listed;
    if (!key_index::suits_grid({listed}, all.size + probes, room)) {
        const untyped_vector firsts = distinct_rows({all.queue, all.size}, {listed}).firsts;
        rows.size = firsts.size();
        keys = gathered(items_of(firsts), listed);
    }
    value_set set{all.size, has_null, key_index(rows, {keys}, key_index::use::membership, probes, room)};
    return sets_.try_emplace({&plan, device}, std::move(set)).first->second;
}

column subquery_runner::membership(const node& subquery, const column& item, const relation& rows) {
    const auto& [size, has_null, index] = set_of(*subquery.plan, owner_.device_of(rows.queue), rows.size);
    if (size == 0) return constant_column(0);
    const column& listed = index.keys().front();
    const column sought = sides_of_in(owner_.evaluate(), {item, subquery.operands.front()->prefers},
                                      {listed, subquery.plan->rows.outputs.front()->prefers})
                              .first;

    const untyped_vector marks = zeros_for(rows.all().resized(index.is_exact() ? 0 : rows.size));
    piece_sizes sizes{std::max(rows.size, size), std::max(rows.size, size)};
    const auto mark_equals = [&](const row_pairs& pairs) {
        const work_range piece = rows.all().resized(pairs.left.size());
        if (piece.size == 0) return true;
        const auto side = [&](const untyped_vector& places, const column& items) {
            return lightened(piece, gathered(items_of(places), items));
        };
        raise_marks(marks, piece, pairs.left.items(),
                    is_true(compare(piece, "=", side(pairs.left, sought), side(pairs.right, listed))));
        return true;
    };
    if (!index.is_exact()) index.for_each_piece(rows, {sought}, sizes, mark_equals);

    const column found = truth_column(
        lightened(rows.all(), index.is_exact() ? index.has_match(rows.all(), {sought}) : items_of(marks)),
        false);
    return null_with(sought, has_null ? disjunction(found, column()) : found);
}

// An outer row's mark is 2 for a match, and else 1 if a comparison was NULL.
column subquery_runner::any_match(const node& subquery, const run_site& site) {
    const query_plan& plan = subquery.plan->rows;
    std::size_t rows = site.outer->size;
    for (const source& from : plan.sources)
        rows += from.table != nullptr ? owner_.tables().row_count(*from.table) : 0;

    const untyped_vector marks = zeros_for(site.outer->all());
    std::size_t matches = 0;
    owner_.run(plan, site, [&](const stretch& found) {
        matches += found.size;
        if (matches > most_matches_per_row * rows + negligible_matches)
            decline("a correlated subquery has very many rows, of which SQLite may need few");
        term mark = scalar_of(2);
        if (subquery.word == "in") {
            const auto [item, listed] =
                sides_of_in(owner_.evaluate(), {found.columns[1], plan.outputs[1]->prefers},
                            {found.columns[2], plan.outputs[2]->prefers});
            mark = formula(type_of<int>(), "return a < 0 ? 1 : 2 * a;",
                           {{"a", compare(found.all(), "=", item, listed).items}});
        }
        raise_marks(marks, found.all(), found.columns[0].items, mark);
        return true;
    });
    const std::string truth = formatted("return mark == 1 ? {} : mark / 2;", null_text(type_of<int>()));
    return truth_column(formula(type_of<int>(), truth, {{"mark", items_of(marks)}}), subquery.word == "in");
}

// An outer row's mark is how far its first row lies from the end.
column subquery_runner::first_values(const subquery_plan& plan, const run_site& site) {
    const stretch all = owner_.whole(plan.rows, site);
    const work_range outer = site.outer->all();
    const term size = scalar_of(static_cast<row_index>(all.size));
    const untyped_vector marks = zeros_for(outer);
    raise_marks(marks, all.all(), all.columns[0].items,
                formula(marks.type(), "return size - i;", {{"size", size}, {"i", row_numbers(all.size)}}));
    const column firsts(kind::integer,
                        formula(marks.type(),
                                formatted("return mark == 0 ? {} : size - mark;", null_text(marks.type())),
                                {{"size", size}, {"mark", items_of(marks)}}),
                        true);
    if (!plan.of_totals) {
        require_one_row(plan.is_ordered || rows_where(outer, items_of(marks)).size() == all.size);
        return looked_up(firsts, all.columns[1]);
    }

    relation groups = relation_of(*std::ranges::find_if(plan.rows.sources, &source::is_outer), *site.outer);
    groups.is_grouped = true;
    for (std::size_t n = 1; n < all.columns.size(); ++n) {
        const node& aggregate = *plan.rows.outputs[n];
        groups.columns[aggregate.text] =
            lightened(outer, or_empty_total(outer, aggregate, firsts, all.columns[n]));
    }
    return owner_.evaluate()(*plan.of_totals, groups);
}

} // namespace vex::detail::sql
