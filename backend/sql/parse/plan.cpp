#include "sql/parse/plan.hpp"

#include "files/words.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace vex::detail::sql {
namespace {

constexpr std::size_t most_sources = 63;

bool has_text(const std::vector<node_ref>& list, const std::string& text) {
    return std::ranges::find(list, text, &node::text) != list.end();
}

void add_once(std::vector<node_ref>& list, const node_ref& item) {
    if (!has_text(list, item->text)) list.push_back(item);
}

void add_conditions(const node_ref& condition, std::vector<node_ref>& list) {
    if (!condition->is(form::infix, "and")) return list.push_back(condition);
    for (const node_ref& operand : condition->operands)
        add_conditions(operand, list);
}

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

class binder {
public:
    binder(const select_syntax& select, catalog& schema) : select_(select), schema_(schema) {}

    query_plan run() && {
        if (select_.from.size() > most_sources) decline("it joins more than {} tables", most_sources);
        for (const table_reference& each : select_.from)
            plan_.sources.push_back({&schema_.table(each.table), each.is_left_joined});
        bind_outputs();
        for (std::size_t n = 0; n < select_.from.size(); ++n)
            bind_join(n);
        if (select_.where) add_conditions(bind(select_.where), plan_.conditions);
        for (const node_ref& key : select_.group_by)
            add_once(plan_.keys, bind_term(key));
        if (select_.having) plan_.having = bind(select_.having);
        for (order_term term : select_.order_by) {
            const node_ref named =
                term.expression->shape == form::name ? find_alias(*term.expression) : nullptr;
            term.expression = named ? named : bind_term(term.expression);
            plan_.order.push_back(term);
        }
        if (select_.limit) plan_.limit = bind(select_.limit);
        if (select_.offset) plan_.offset = bind(select_.offset);
        return std::move(plan_);
    }

private:
    node_ref column_node(std::size_t from, std::size_t column) {
        const table_schema& table = *plan_.sources[from].table;
        const column_schema& facts = table.columns[column];
        if (facts.collation != "binary")
            decline("{}.{} has the collation {}", table.name, facts.name, facts.collation);
        const std::string& text = plan_.sources[from].columns[column] = formatted("#{}.{}", from, column);
        return make_node(
            {.shape = form::column, .word = text, .prefers = facts.prefers, .sources = bit_of(from)});
    }

    /// SQLite has refused ambiguous names, so the first column of that name is the one.
    node_ref find_column(const node& name) {
        for (std::size_t from = 0; from < plan_.sources.size(); ++from) {
            if (!name.qualifier.empty() && name.qualifier != select_.from[from].alias) continue;
            if (const auto column = plan_.sources[from].table->find(name.word))
                return column_node(from, *column);
        }
        return nullptr;
    }

    node_ref find_alias(const node& name) const {
        const auto found = std::ranges::find(aliases_, name.word);
        if (!name.qualifier.empty() || name.word.empty() || found == aliases_.end()) return nullptr;
        return plan_.outputs[found - aliases_.begin()];
    }

    node_ref bind_name(const node& name) {
        if (node_ref column = find_column(name)) return column;
        const bool is_rowid = name.word == "rowid" || name.word == "oid" || name.word == "_rowid_";
        if (node_ref output = find_alias(name); output && !is_rowid) return output;
        if (name.word != "true" && name.word != "false") decline("{} is not a declared column", name.word);
        return make_node({form::literal, name.word});
    }

    node_ref bind(const node_ref& expression) {
        if (expression->shape == form::name) return bind_name(*expression);
        node bound = *expression;
        for (node_ref& operand : bound.operands)
            operand = bind(operand);
        refuse_special_cases(bound);
        if (bound.shape == form::call || bound.shape == form::aggregate) schema_.require_pure(bound);
        return bound.is(form::aggregate, "avg") ? average(std::move(bound)) : make_node(std::move(bound));
    }

    /// A term of GROUP BY or ORDER BY, which may be the number of an output.
    node_ref bind_term(const node_ref& term) {
        const auto number = term->shape == form::literal ? number_in<std::size_t>(term->word) : std::nullopt;
        if (number && *number - 1 < plan_.outputs.size()) return plan_.outputs[*number - 1];
        node_ref bound = bind(term);
        if (bound->is_constant()) decline("it groups or orders by a constant");
        return bound;
    }

    void add_all_columns(const std::string& qualifier, std::vector<std::string>& names) {
        for (std::size_t from = 0; from < plan_.sources.size(); ++from) {
            const table_reference& reference = select_.from[from];
            if (!qualifier.empty() && qualifier != reference.alias) continue;
            const std::vector<column_schema>& columns = plan_.sources[from].table->columns;
            for (std::size_t column = 0; column < columns.size(); ++column) {
                const std::string name = lower_case(columns[column].name);
                if (qualifier.empty() && std::ranges::count(reference.using_columns, name) > 0) continue;
                plan_.outputs.push_back(column_node(from, column));
                names.push_back(name);
            }
        }
    }

    void bind_outputs() {
        std::vector<std::string> names;
        for (const auto& [expression, name] : select_.outputs) {
            if (!expression) {
                add_all_columns(name, names);
                continue;
            }
            plan_.outputs.push_back(bind(expression));
            names.push_back(name);
        }
        aliases_ = std::move(names); // no output sees another's
        plan_.is_distinct = select_.is_distinct;
    }

    void bind_join(std::size_t from) {
        const table_reference& reference = select_.from[from];
        source& joined = plan_.sources[from];
        std::vector<node_ref>& conditions = joined.is_left_joined ? joined.on : plan_.conditions;
        if (reference.on) add_conditions(bind(reference.on), conditions);
        for (const std::string& name : reference.using_columns) {
            const std::optional<std::size_t> own = joined.table->find(name);
            if (!own) decline("{} is not a declared column", name);
            conditions.push_back(
                make_node({form::infix, "=", {bind_name({form::name, name}), column_node(from, *own)}}));
        }
        for (const node_ref& condition : joined.on)
            if (condition->sources >= bit_of(from + 1)) decline("a left join refers to a later table");
    }

    const select_syntax& select_;
    catalog& schema_;
    query_plan plan_;
    std::vector<std::string> aliases_; ///< of the outputs
};

bool is_fixed_by_keys(const query_plan& plan, const node& column) {
    const source& from = plan.sources[std::countr_zero(column.sources)];
    return std::ranges::any_of(plan.keys, [&](const node_ref& key) { return from.is_key(*key); });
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
           std::ranges::all_of(expression->operands,
                               [&](const node_ref& each) { return follows_from(each, known); });
}

/// Groups come in the order of their keys.
bool is_ordered_by_keys(const query_plan& plan) {
    const auto is_key = [](const order_term& term, const node_ref& key) {
        return term.expression->text == key->text && !term.descends && !term.has_nulls_last;
    };
    return !plan.is_distinct && std::ranges::mismatch(plan.order, plan.keys, is_key).in1 == plan.order.end();
}

} // namespace

std::vector<std::size_t> source::columns_read() const {
    const auto numbers = std::views::keys(columns);
    return {numbers.begin(), numbers.end()};
}

query_plan make_plan(const select_syntax& select, catalog& schema) {
    schema.require_plain_text();
    query_plan plan = binder(select, schema).run();
    for (const source& from : plan.sources)
        schema.require_readable(*from.table, from.columns_read());

    plan.is_grouped = !plan.keys.empty() || std::ranges::any_of(plan.outputs, &node::has_aggregate);
    if (plan.having && !plan.is_grouped) decline("it has HAVING but no groups");
    for (const order_term& term : plan.order)
        if (plan.is_distinct && !follows_from(term.expression, plan.outputs))
            decline("it is DISTINCT, and ordered by something that it does not select");
    if (!plan.is_grouped) return plan;

    for (const node_ref& output : plan.outputs)
        require_of_groups(output, plan);
    for (const order_term& term : plan.order)
        require_of_groups(term.expression, plan);
    if (plan.having) require_of_groups(plan.having, plan);
    if (is_ordered_by_keys(plan)) plan.order.clear();
    return plan;
}

} // namespace vex::detail::sql
