#include "sql/parse/plan.hpp"

#include "sql/parse/binder.hpp"

#include <bit>
#include <ranges>
#include <utility>

namespace vex::detail::sql {
namespace {

bool has_text(const std::vector<node_ref>& list, const std::string& text) {
    return std::ranges::find(list, text, &node::text) != list.end();
}

void add_once(std::vector<node_ref>& list, const node_ref& item) {
    if (!has_text(list, item->text)) list.push_back(item);
}

void visit_nodes(const node_ref& expression, const std::function<void(const node&)>& visit) {
    if (!expression) return;
    visit(*expression);
    for (const node_ref& operand : expression->operands)
        visit_nodes(operand, visit);
}

void visit_plans(const query_plan& plan, const std::function<void(const query_plan&)>& visit,
                 std::set<const query_plan*>& seen) {
    if (!seen.insert(&plan).second) return;
    visit(plan);
    for (const source& from : plan.sources)
        for (std::size_t n = 0; from.derived && n < from.derived->arms.size(); ++n)
            visit_plans(from.derived->arms[n], visit, seen);
    plan.for_each_node([&](const node& each) {
        if (each.plan) visit_plans(each.plan->rows, visit, seen);
    });
}

bool is_fixed_by_keys(const query_plan& plan, const node& column) {
    return column.shape == form::column && std::ranges::any_of(plan.keys, [&](const node_ref& key) {
               return key->sources == column.sources && plan.is_key(*key);
           });
}

/// Notes what each group must offer so that the expression can be evaluated on it.
void require_of_groups(const node_ref& expression, query_plan& plan) {
    if (has_text(plan.keys, expression->text)) return;
    if (expression->shape == form::aggregate) return add_once(plan.aggregates, expression);
    if (expression->shape == form::column) {
        if (!is_fixed_by_keys(plan, *expression)) decline("a column is neither grouped nor aggregated");
        add_once(plan.dependants, expression);
    }
    for (const node_ref& operand : expression->operands)
        require_of_groups(operand, plan);
}

bool follows_from(const node_ref& expression, const std::vector<node_ref>& known) {
    if (has_text(known, expression->text)) return true;
    return expression->shape != form::column && expression->shape != form::aggregate &&
           expression->shape != form::window &&
           std::ranges::all_of(expression->operands,
                               [&](const node_ref& each) { return follows_from(each, known); });
}

/// Groups come in the order of their keys.
bool is_ordered_by_keys(const query_plan& plan) {
    const auto is_key = [](const order_term& term, const node_ref& key) {
        return term.expression->text == key->text && !term.way.descends && !term.way.has_nulls_last;
    };
    return !plan.is_distinct && plan.windows.empty() &&
           std::ranges::mismatch(plan.order, plan.keys, is_key).in1 == plan.order.end();
}

// A column that an earlier key fixes changes neither the groups nor their order.
void complete_groups(query_plan& plan) {
    for (const node_ref& key : std::exchange(plan.keys, {}))
        if (!is_fixed_by_keys(plan, *key)) add_once(plan.keys, key);
    for (const node_ref& output : plan.outputs)
        require_of_groups(output, plan);
    for (const order_term& term : plan.order)
        require_of_groups(term.expression, plan);
    if (plan.having) require_of_groups(plan.having, plan);
    if (is_ordered_by_keys(plan)) plan.order.clear();
}

void note_column(const node& column, query_plan& plan) {
    source& from = plan.sources[std::countr_zero(column.sources)];
    from.columns[column.column] = column.text;
    if (from.table == nullptr) return;
    const column_schema& facts = from.table->columns[column.column];
    if (facts.collation != "binary")
        decline("{}.{} has the collation {}", from.table->name, facts.name, facts.collation);
}

} // namespace

std::vector<std::size_t> source::columns_read() const {
    const auto numbers = std::views::keys(columns);
    return {numbers.begin(), numbers.end()};
}

bool source::is_single_row() const {
    return derived && derived->arms.size() == 1 && derived->arms[0].is_grouped &&
           derived->arms[0].keys.empty();
}

bool query_plan::is_key(const node& expression) const {
    if (expression.shape != form::column) return false;
    const source& from = sources[std::countr_zero(expression.sources)];
    return from.table != nullptr ? from.table->integer_key == expression.column
                                 : from.is_outer() && expression.column == 0;
}

void query_plan::for_each_node(const std::function<void(const node&)>& visit) const {
    for (const source& from : sources)
        for (const node_ref& condition : from.on)
            visit_nodes(condition, visit);
    for (const std::vector<node_ref>* clause : {&conditions, &keys, &outputs})
        for (const node_ref& expression : *clause)
            visit_nodes(expression, visit);
    visit_nodes(having, visit);
    for (const order_term& term : order)
        visit_nodes(term.expression, visit);
}

void for_each_plan(const query_plan& plan, const std::function<void(const query_plan&)>& visit) {
    std::set<const query_plan*> seen;
    visit_plans(plan, visit, seen);
}

void complete(query_plan& plan, catalog& schema) {
    plan.for_each_node([&](const node& each) {
        if (each.shape == form::column) note_column(each, plan);
        if (each.shape == form::window) add_once(plan.windows, std::make_shared<const node>(each));
    });
    for (const source& from : plan.sources)
        if (from.table != nullptr) schema.require_readable(*from.table, from.columns_read());

    if (plan.having && !plan.is_grouped) decline("it has HAVING but no groups");
    for (const order_term& term : plan.order)
        if (plan.is_distinct && !follows_from(term.expression, plan.outputs))
            decline("it is DISTINCT, and ordered by something that it does not select");
    if (plan.is_grouped) complete_groups(plan);
}

} // namespace vex::detail::sql
