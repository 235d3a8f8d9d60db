#include "sql/parse/binder.hpp"

#include "files/words.hpp"
#include "sql/parse/expression_parser.hpp"

namespace vex::detail::sql {
namespace {

// Tables of WITH that each read the one before twice would otherwise take for ever.
constexpr std::size_t most_selects = 500;

bool is_truth_word(const node_ref& item) {
    return item->is(form::literal, "true") || item->is(form::literal, "false");
}

// SQLite's parser gives these another meaning than their operands would suggest.
void refuse_special_cases(const node& operation) {
    if (operation.is(form::infix, "is") && is_truth_word(operation.operands[1]))
        decline("the devices lack IS TRUE and IS FALSE");
    if ((operation.is(form::infix, "and") || operation.is(form::infix, "or")) &&
        std::ranges::any_of(operation.operands, &node::is_constant) &&
        std::ranges::any_of(operation.operands, &node::has_aggregate))
        decline("AND or OR joins an aggregate to a constant");
}

node_ref average(node call) {
    call.word = "total";
    const node_ref total = make_node(call);
    call.word = "count";
    return make_node({form::infix, "/", {total, make_node(std::move(call))}});
}

} // namespace

binder::binder(statement_facts& statement, const select_syntax& select, query_plan& plan, correlation& link)
    : statement_(statement), select_(select), plan_(plan), link_(link) {
    if (++statement.selects > most_selects) decline("it has more than {} SELECTs", most_selects);
    for (const table_reference& each : select.from) {
        tables_.push_back(add_table(each));
        last_sources_.push_back(plan.sources.size() - 1);
    }
    bind_outputs();
    for (std::size_t n = 0; n < select.from.size(); ++n)
        bind_join(n);
    if (select.where) add_conditions(bind(select.where), plan.conditions);
}

void binder::bind_later_clauses() {
    plan_.outputs = outputs_.columns;
    plan_.is_distinct = select_.is_distinct;
    for (const node_ref& key : select_.group_by)
        plan_.keys.push_back(bind_term(key));
    plan_.is_grouped = !plan_.keys.empty() || std::ranges::any_of(plan_.outputs, &node::has_aggregate);
    if (select_.having) plan_.having = bind(select_.having);
    if (plan_.is_grouped && plan_.keys.empty()) {
        for (const node_ref& output : plan_.outputs)
            refuse_bare_columns(output);
        if (plan_.having) refuse_bare_columns(plan_.having);
    }
    for (const auto& [key, way] : select_.order_by) {
        const node_ref named = key->shape == form::name ? find_alias(*key) : nullptr;
        if (select_.is_compound && !named && key->shape != form::literal)
            decline("a UNION ALL is ordered by something else than the name or the number of a column");
        plan_.order.push_back({named ? named : bind_term(key), way});
    }
    if (select_.limit) plan_.limit = bind(select_.limit);
    if (select_.offset) plan_.offset = bind(select_.offset);
}

// A column of a merged subquery may be a constant. Beside the aggregates of no rows, SQLite gives that
// constant if it merges the subquery too, and NULL if it stores it.
void binder::refuse_bare_columns(const node_ref& expression) const {
    if (expression->shape == form::aggregate) return;
    for (const named_columns& table : tables_)
        if (std::ranges::count(table.columns, expression) > 0)
            decline("a column is neither grouped nor aggregated");
    for (const node_ref& operand : expression->operands)
        refuse_bare_columns(operand);
}

node_ref binder::named_columns::find(const std::string& name) const {
    const auto found = std::ranges::find(names, name);
    return name.empty() || found == names.end() ? nullptr : columns[found - names.begin()];
}

// SQLite has refused ambiguous names, so the first column of that name is the one.
node_ref binder::find_column(const node& name) const {
    for (std::size_t from = 0; from < tables_.size(); ++from)
        if (name.qualifier.empty() || name.qualifier == select_.from[from].alias)
            if (node_ref column = tables_[from].find(name.word)) return column;
    return nullptr;
}

node_ref binder::find_alias(const node& name) const {
    const auto found = std::ranges::find(aliases_, name.word);
    if (!name.qualifier.empty() || name.word.empty() || found == aliases_.end()) return nullptr;
    return outputs_.columns[found - aliases_.begin()];
}

node_ref binder::resolve(const node& name) {
    if (node_ref column = find_column(name)) return column;
    if (is_among(name.word, {"rowid", "oid", "_rowid_"})) return nullptr;
    if (node_ref output = find_alias(name)) return output;
    const node_ref outside = link_.outer != nullptr ? link_.outer->resolve(name) : nullptr;
    if (outside && (!link_.is_allowed || outside->has_aggregate || outside->has_window))
        decline("the devices cannot pass {} to that subquery", name.word);
    return outside ? outer_column(outside) : nullptr;
}

node_ref binder::bind(const node_ref& expression) {
    if (expression->shape == form::subquery) return bind_subquery(*expression);
    if (expression->shape == form::name) {
        if (node_ref found = resolve(*expression)) return found;
        if (!is_among(expression->word, {"true", "false"}))
            decline("{} is not a declared column", expression->word);
        return make_node({form::literal, expression->word});
    }

    node bound = *expression;
    if (bound.shape == form::window && !bound.qualifier.empty()) {
        const auto window = select_.windows.find(bound.qualifier);
        if (window == select_.windows.end()) decline("there is no window {}", bound.qualifier);
        bound = over_window(std::move(bound), *window->second);
    }
    for (node_ref& operand : bound.operands)
        operand = bind(operand);
    refuse_special_cases(bound);
    if (bound.shape != form::call && bound.shape != form::aggregate && bound.shape != form::window)
        return make_node(std::move(bound));

    statement_.schema.require_pure(bound);
    node_ref call = bound.word == "avg" ? average(bound) : make_node(bound);
    if (bound.shape == form::aggregate && link_.source && call->sources == bit_of(*link_.source))
        decline("an aggregate in a subquery belongs to the query around it");
    return call;
}

// A term of GROUP BY or ORDER BY may be the number of an output.
node_ref binder::bind_term(const node_ref& term) {
    const auto number = term->shape == form::literal ? number_in<std::size_t>(term->word) : std::nullopt;
    if (number && *number - 1 < outputs_.columns.size()) return outputs_.columns[*number - 1];
    node_ref bound = bind(term);
    if (bound->is_constant() && term->shape != form::name) decline("it groups or orders by a constant");
    return bound;
}

void binder::bind_outputs() {
    std::vector<std::string> aliases;
    const auto add = [&](const node_ref& column, const std::string& word, const std::string& alias) {
        const std::string& name = alias.empty() ? word : alias;
        const bool is_renamed = outputs_.find(name) || is_among(name, {"true", "false"}); // by SQLite
        outputs_.names.push_back(is_renamed ? "" : name);
        outputs_.columns.push_back(column);
        column_words_.push_back(word);
        aliases.push_back(alias);
    };
    for (const auto& [expression, name] : select_.outputs) {
        if (expression) add(bind(expression), expression->shape == form::name ? expression->word : "", name);
        for (std::size_t from = 0; from < tables_.size() && !expression; ++from) {
            const table_reference& reference = select_.from[from];
            const auto& [names, columns] = tables_[from];
            for (std::size_t n = 0; n < names.size(); ++n)
                if (name.empty() ? std::ranges::count(reference.using_columns, names[n]) == 0
                                 : name == reference.alias)
                    add(columns[n], names[n], names[n]);
        }
    }
    aliases_ = std::move(aliases); // no output sees another's
}

query_plan make_plan(const select_syntax& select, catalog& schema) {
    schema.require_plain_text();
    statement_facts statement{schema};
    query_plan plan;
    correlation none;
    binder(statement, select, plan, none).bind_later_clauses();
    complete(plan, schema);
    return plan;
}

} // namespace vex::detail::sql
