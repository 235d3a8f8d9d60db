#include "sql/run/clauses.hpp"

#include "sql/run/ordering.hpp"
#include "sql/run/windows.hpp"

namespace vex::detail::sql {
namespace {

/// A negative count is as if there were none.
std::optional<std::size_t> row_count_of(const node_ref& expression, evaluator& evaluate) {
    if (!expression) return std::nullopt;
    const value count = expression->is_constant() ? evaluate.constant(*expression) : value();
    const auto* number = std::get_if<std::int64_t>(&count);
    if (number == nullptr) decline("LIMIT or OFFSET is not an integer");
    return *number < 0 ? std::nullopt : std::optional<std::size_t>(*number);
}

} // namespace

clauses::clauses(const query_plan& plan, evaluator& evaluate, summation sums)
    : plan_(plan), evaluate_(evaluate), sums_(sums),
      first_row_(row_count_of(plan.offset, evaluate).value_or(0)) {
    if (const auto limit = row_count_of(plan.limit, evaluate)) end_row_ = first_row_ + *limit;
}

column clauses::carry(const node& expression, const relation& rows, std::map<std::string, column>& into) {
    return into[expression.text] = evaluate_(expression, rows);
}

aggregation clauses::aggregation_of(const node& call, const relation& rows, input given) {
    const aggregate_function own = function_named(call.word);
    if (given == input::reduced && !call.is_distinct)
        return {call.text, own == aggregate_function::count ? aggregate_function::sum_of_counts : own,
                call.text, rows.columns.at(call.text)};
    if (call.operands.empty()) return {call.text, own, "*", constant_column(1)};
    const node& argument = *call.operands.front();
    return {call.text, own, argument.text, evaluate_(argument, rows), call.is_distinct};
}

// In a part of the rows, the argument of a DISTINCT aggregate becomes a key, so that its values last.
relation clauses::groups_of(const relation& rows, input given, double share) {
    group_request request{.share = share, .sums = sums_};
    for (const node_ref& key : plan_.keys)
        request.keys.push_back(carry(*key, rows, request.carried));
    for (const node_ref& dependant : plan_.dependants)
        carry(*dependant, rows, request.carried);
    for (const node_ref& call : plan_.aggregates) {
        if (call->is_distinct && share < 1)
            request.keys.push_back(carry(*call->operands.at(0), rows, request.carried));
        else
            request.aggregations.push_back(aggregation_of(*call, rows, given));
    }
    return grouped(rows, request);
}

relation clauses::distinct(const relation& rows) {
    group_request request;
    for (const node_ref& output : plan_.outputs)
        request.keys.push_back(carry(*output, rows, request.carried));
    return grouped(rows, request);
}

relation clauses::chosen_rows(relation rows, std::size_t first) {
    if (plan_.is_distinct) rows = distinct(rows);
    std::vector<sort_key> keys;
    keys.reserve(plan_.order.size());
    for (const auto& [key, way] : plan_.order)
        keys.push_back({evaluate_(*key, rows), way});
    rows =
        keys.empty() || rows.size < 2 ? rows.compacted() : rows.gathered(ordered_rows(rows, keys, end_row_));

    const std::size_t end = std::min(end_row_, rows.size);
    return rows.part(first, end - std::min(first, end));
}

relation clauses::finish(relation rows, input given) {
    if (plan_.is_grouped) rows = groups_of(rows, given, 1);
    if (plan_.having) evaluate_.filter(rows, *plan_.having);
    return chosen_rows(with_windows(std::move(rows), plan_.windows, evaluate_, sums_), first_row_);
}

relation clauses::finish(const relation& rows) {
    return finish(rows, input::rows);
}

relation clauses::finish_reduced(const relation& reduced) {
    return finish(reduced, input::reduced);
}

relation clauses::reduce_piece(const relation& rows, double share) {
    if (plan_.is_grouped) return groups_of(rows, input::rows, share);
    if (!plan_.windows.empty()) return rows.compacted();
    const relation best = chosen_rows(rows, 0);
    relation needed{best.queue, best.size};
    for (const node_ref& output : plan_.outputs)
        carry(*output, best, needed.columns);
    for (const order_term& each : plan_.order)
        carry(*each.expression, best, needed.columns);
    return needed;
}

relation clauses::reduce_again(const relation& reduced) {
    constexpr double share = 0.5;
    return plan_.is_grouped ? groups_of(reduced, input::reduced, share) : reduce_piece(reduced, share);
}

} // namespace vex::detail::sql
