// Binds the subqueries in expressions. The names that one takes from the query around it become the columns
// of a further table, so that it runs once for all rows, as a join. That is the method of Neumann and Kemper,
// "Unnesting Arbitrary Queries" (2015).
#include "sql/parse/binder.hpp"

namespace vex::detail::sql {
namespace {

bool is_one_total(const query_plan& plan) {
    return plan.is_grouped && plan.keys.empty();
}

/// Makes each clause hold within the rows of one outer row. `item` is that of IN.
void correlate(subquery_plan& subquery, const node& parsed, const node_ref& outer_row, const node_ref& item) {
    query_plan& plan = subquery.rows;
    const bool is_scalar = parsed.word == "scalar";
    if (plan.offset || (plan.limit && (item || !plan.limit->is(form::literal, "1"))))
        decline("a correlated subquery has a LIMIT");
    if (std::ranges::any_of(plan.outputs, &node::has_window) ||
        std::ranges::any_of(plan.order, &node::has_window, &order_term::expression))
        decline("a correlated subquery has a window function");
    if (is_one_total(plan) && (!is_scalar || plan.having))
        decline("a correlated aggregate has HAVING, or is under EXISTS or IN");

    plan.limit = nullptr;
    if (is_one_total(plan)) subquery.of_totals = plan.outputs.front();
    if (!is_scalar || subquery.of_totals) {
        plan.is_distinct = false;
        plan.order.clear();
    }
    if (plan.is_grouped) plan.keys.insert(plan.keys.begin(), outer_row);
    if (parsed.word == "exists") plan.outputs.clear();
    if (item) plan.outputs.insert(plan.outputs.begin(), item);
    plan.outputs.insert(plan.outputs.begin(), outer_row);
}

/// Spares a subquery that is not correlated the rows and columns that cannot matter.
void trim_subquery(query_plan& plan, const node& parsed) {
    if (parsed.word != "exists" && plan.limit && plan.order.empty())
        decline("a subquery has LIMIT without ORDER BY");
    if (parsed.word == "exists" && plan.offset && plan.is_distinct) // SQLite then ignores DISTINCT
        decline("a subquery under EXISTS has DISTINCT and OFFSET");
    if (plan.limit || parsed.word == "in") return;
    const bool is_first_enough = parsed.word == "exists" || !plan.order.empty();
    plan.limit = make_node({form::literal, is_first_enough ? "1" : "2"});
    if (parsed.word != "exists" || is_one_total(plan)) return;
    plan.outputs = {plan.limit};
    plan.is_distinct = false;
    plan.order.clear();
}

} // namespace

node_ref binder::outer_column(const node_ref& argument) {
    if (!link_.source) {
        link_.source = plan_.sources.size();
        plan_.sources.emplace_back();
    }
    std::vector<node_ref>& arguments = link_.arguments;
    const std::size_t place = std::ranges::find(arguments, argument->text, &node::text) - arguments.begin();
    if (place == arguments.size()) arguments.push_back(argument);
    return column_node(*link_.source, place + 1, argument->prefers);
}

node_ref binder::bind_subquery(const node& parsed) {
    const node_ref item = parsed.operands.empty() ? nullptr : bind(parsed.operands.front());
    const auto subquery = std::make_shared<subquery_plan>();
    query_plan& plan = subquery->rows;
    correlation link{this, true};
    node bound{.shape = form::subquery,
               .word = parsed.word,
               .qualifier = formatted("{}", statement_.selects),
               .plan = subquery};
    binder inner(statement_, *parsed.select, plan, link);
    inner.bind_later_clauses();
    subquery->is_ordered = !plan.order.empty();
    if (parsed.word == "scalar") bound.prefers = plan.outputs.front()->prefers;

    bound.has_correlation = link.source.has_value();
    if (link.source) {
        correlate(*subquery, parsed, column_node(*link.source, 0, affinity::none),
                  item ? inner.outer_column(item) : nullptr);
        bound.operands = link.arguments;
    } else {
        trim_subquery(plan, parsed);
        if (item) bound.operands = {item};
    }
    complete(plan, statement_.schema);
    if (subquery->of_totals) {
        plan.outputs.resize(1);
        plan.outputs.insert(plan.outputs.end(), plan.aggregates.begin(), plan.aggregates.end());
    }
    return make_node(std::move(bound));
}

} // namespace vex::detail::sql
