#include "sql/run/clauses.hpp"

#include "sql/run/ordering.hpp"
#include "sql/values/storing.hpp"

namespace vex::detail::sql {
namespace {

aggregate_function function_named(std::string_view name) {
    using enum aggregate_function;
    return name == "count"   ? count
           : name == "sum"   ? sum
           : name == "total" ? total
           : name == "min"   ? min
                             : max;
}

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

group_request clauses::request_keys(const relation& rows) {
    group_request request{.sums = sums_};
    for (const node_ref& key : plan_.keys)
        request.keys.push_back(carry(*key, rows, request.carried));
    for (const node_ref& dependant : plan_.dependants)
        carry(*dependant, rows, request.carried);
    return request;
}

aggregation clauses::aggregation_of(const node& call, const relation& rows) {
    if (call.operands.empty()) return {call.text, aggregate_function::count, "*", constant_column(1)};
    const node& argument = *call.operands.front();
    return {call.text, function_named(call.word), argument.text, evaluate_(argument, rows), call.is_distinct};
}

relation clauses::distinct(const relation& rows) {
    group_request request;
    for (const node_ref& output : plan_.outputs)
        request.keys.push_back(carry(*output, rows, request.carried));
    return grouped(rows, request);
}

relation clauses::window(relation rows, std::size_t first) {
    if (plan_.is_distinct) rows = distinct(rows);
    std::vector<sort_key> keys;
    keys.reserve(plan_.order.size());
    for (const order_term& each : plan_.order)
        keys.push_back({evaluate_(*each.expression, rows), each.descends, each.has_nulls_last});
    rows =
        keys.empty() || rows.size < 2 ? rows.compacted() : rows.gathered(ordered_rows(rows, keys, end_row_));

    const std::size_t end = std::min(end_row_, rows.size);
    const std::size_t count = end - std::min(first, end);
    return count == rows.size ? rows : rows.gathered(row_numbers(count, first), count);
}

relation clauses::finish_groups(relation groups) {
    if (plan_.having) evaluate_.filter(groups, *plan_.having);
    return window(std::move(groups), first_row_);
}

relation clauses::finish(const relation& rows) {
    if (!plan_.is_grouped) return window(rows, first_row_);
    group_request request = request_keys(rows);
    for (const node_ref& call : plan_.aggregates)
        request.aggregations.push_back(aggregation_of(*call, rows));
    return finish_groups(grouped(rows, request));
}

// The argument of a DISTINCT aggregate becomes a key, so that its values outlast the stretch.
relation clauses::reduce_stretch(const relation& rows, double share) {
    if (!plan_.is_grouped) {
        const relation best = window(rows, 0);
        relation needed{best.queue, best.size};
        for (const node_ref& output : plan_.outputs)
            carry(*output, best, needed.columns);
        for (const order_term& each : plan_.order)
            carry(*each.expression, best, needed.columns);
        return needed;
    }

    group_request request = request_keys(rows);
    request.share = share;
    for (const node_ref& call : plan_.aggregates) {
        if (call->is_distinct)
            request.keys.push_back(carry(*call->operands.at(0), rows, request.carried));
        else
            request.aggregations.push_back(aggregation_of(*call, rows));
    }
    return grouped(rows, request);
}

relation clauses::finish_reduced(const relation& rows) {
    if (!plan_.is_grouped) return window(rows, first_row_);
    group_request request = request_keys(rows);
    for (const node_ref& call : plan_.aggregates) {
        const aggregate_function own = function_named(call->word);
        const aggregate_function merging =
            own == aggregate_function::count ? aggregate_function::sum_of_counts : own;
        request.aggregations.push_back(
            call->is_distinct ? aggregation_of(*call, rows)
                              : aggregation{call->text, merging, call->text, rows.columns.at(call->text)});
    }
    return finish_groups(grouped(rows, request));
}

std::vector<column> clauses::outputs(const relation& rows) {
    std::vector<column> columns;
    columns.reserve(plan_.outputs.size());
    for (const node_ref& output : plan_.outputs)
        columns.push_back(evaluate_(*output, rows));
    return columns;
}

} // namespace vex::detail::sql
