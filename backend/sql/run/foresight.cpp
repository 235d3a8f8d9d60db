#include "sql/run/foresight.hpp"

#include "sql/run/evaluator.hpp"
#include "sql/run/functions.hpp"
#include "sql/run/join_order.hpp"

namespace vex::detail::sql {
namespace {

bool is_column_of(const node_ref& operand, affinity prefers) {
    return operand->shape == form::column && operand->prefers == prefers;
}

void require_runnable_on_rows(const node& operation) {
    const auto has_column = [&](affinity prefers) {
        return std::ranges::any_of(operation.operands,
                                   [&](const node_ref& each) { return is_column_of(each, prefers); });
    };
    if (is_comparison(operation) && has_column(affinity::text) &&
        (has_column(affinity::integer) || has_column(affinity::real)))
        decline_conversion();
    if (is_only_listed(operation) && (has_column(affinity::real) ||
                                      std::ranges::count(operation.operands, form::column, &node::shape) > 1))
        decline_operation(operation);
}

bool mentions_any(const std::string& step, std::initializer_list<std::string_view> words) {
    return std::ranges::any_of(words,
                               [&](std::string_view word) { return step.find(word) != std::string::npos; });
}

/// Whether the step goes through a whole table of the database.
bool reads_all(const std::string& step, const std::vector<std::string>& steps) {
    if (step.starts_with("SEARCH "))
        return !mentions_any(step, {" USING "}) || mentions_any(step, {" AUTOMATIC "});
    if (!step.starts_with("SCAN ")) return step.starts_with("BLOOM FILTER");
    const std::string scanned = step.substr(step.find(' '));
    return std::ranges::count(steps, "CO-ROUTINE" + scanned) +
               std::ranges::count(steps, "MATERIALIZE" + scanned) ==
           0;
}

// SQLite's plan words this as it does the least or greatest of a column that has no index.
bool is_extreme_of_key(const query_plan& plan) {
    if (plan.sources.size() > 1 || !plan.conditions.empty() || !plan.keys.empty() ||
        plan.aggregates.size() != 1)
        return false;
    const node& aggregate = *plan.aggregates.front();
    return is_among(aggregate.word, {"min", "max"}) && plan.is_key(*aggregate.operands.front());
}

} // namespace

void require_runnable(const query_plan& plan) {
    for_each_plan(plan, [](query_plan each) {
        choose_driver(each, std::vector<std::size_t>(each.sources.size()));
        if (each.is_grouped) {
            each.outputs = each.aggregates;
            each.having = nullptr;
            each.order.clear();
        }
        each.for_each_node(require_runnable_on_rows);
    });
}

bool is_resident(const query_plan& plan, const resident_tables& tables) {
    bool has_all = true;
    for_each_plan(plan, [&](const query_plan& each) {
        for (const source& from : each.sources)
            has_all = has_all && (from.table == nullptr || tables.holds(*from.table, from.columns_read()));
    });
    return has_all;
}

void decline_if_sqlite_reads_little(const query_plan& plan, const std::vector<std::string>& steps) {
    const auto scans =
        std::ranges::count_if(steps, [&](const std::string& step) { return reads_all(step, steps); });
    const bool searches =
        std::ranges::any_of(steps, [](const std::string& step) { return step.starts_with("SEARCH "); });
    if (searches && (scans == 0 || is_extreme_of_key(plan)))
        decline("its columns are not resident, and an index finds its rows");

    const bool prepares = std::ranges::any_of(steps, [](const std::string& step) {
        return mentions_any(
            step, {"TEMP B-TREE", " AUTOMATIC ", "BLOOM FILTER", "CO-ROUTINE", "MATERIALIZE", "SUBQUERY "});
    });
    if (plan.limit && !plan.is_grouped && !prepares && scans <= 1 + std::ranges::count(steps, "UNION ALL"))
        decline("its columns are not resident, and it stops at its LIMIT");
}

} // namespace vex::detail::sql
