// Binds the tables of FROM. A subquery, a view or a table of WITH that only joins and filters is merged into
// its reader, which then loads only the columns that it needs, and orders all the joins together.
#include "files/words.hpp"
#include "sql/parse/binder.hpp"

namespace vex::detail::sql {
namespace {

constexpr std::size_t most_sources = 63;

bool only_joins_and_filters(const select_syntax& select) {
    const auto needs_other_rows = [](const result_column& output) {
        return output.expression && (output.expression->has_aggregate || output.expression->has_window);
    };
    return !select.is_distinct && select.group_by.empty() && !select.having && select.order_by.empty() &&
           !select.limit && std::ranges::none_of(select.outputs, needs_other_rows);
}

bool is_numeric_cast(const node_ref& output) {
    if (!output->is(form::subquery, "scalar")) return output->is(form::cast, "numeric");
    const subquery_plan& inner = *output->plan;
    return is_numeric_cast(inner.of_totals ? inner.of_totals : inner.rows.outputs.back());
}

// If SQLite stores the rows of the subquery, it makes integers of those whole reals that the cast has left.
void refuse_numeric_casts(const std::vector<node_ref>& outputs) {
    if (std::ranges::any_of(outputs, is_numeric_cast)) decline("a subquery in FROM casts to NUMERIC");
}

/// The ORDER BY of a UNION ALL looks for a name in each arm in turn, by several rules. They agree if no arm
/// has the name in another place than the first has.
void require_sure_order(const select_syntax& compound, const std::vector<column_schema>& columns,
                        const std::vector<std::string>& names) {
    for (const order_term& term : compound.order_by)
        for (std::size_t n = 0; n < names.size(); ++n)
            if (term.expression->is(form::name, names[n]) && columns[n].name != names[n])
                decline("the arms of a UNION ALL have {} in different places", names[n]);
}

} // namespace

node_ref binder::column_node(std::size_t source, std::size_t column, affinity prefers) const {
    if (source >= most_sources) decline("it joins more than {} tables", most_sources);
    return make_node({.shape = form::column,
                      .word = formatted("#{}.{}", source, column),
                      .prefers = prefers,
                      .sources = bit_of(source),
                      .column = column});
}

binder::named_columns binder::add_source(source added, const std::vector<column_schema>& columns) {
    named_columns all;
    for (const column_schema& each : columns) {
        all.columns.push_back(column_node(plan_.sources.size(), all.names.size(), each.prefers));
        all.names.push_back(lower_case(each.name));
    }
    plan_.sources.push_back(std::move(added));
    return all;
}

std::shared_ptr<const derived_table> binder::derive(const table_reference& reference) {
    std::shared_ptr<const derived_table>& known = statement_.derived[reference.arms.front().get()];
    if (known) return known;
    derived_table table{{}, {}, select_.is_compound && statement_.selects == 1};
    for (const select_ref& arm : reference.arms) {
        correlation closed{link_.outer};
        query_plan& plan = table.arms.emplace_back();
        binder inner(statement_, *arm, plan, closed);
        inner.bind_later_clauses();
        if (plan.limit && plan.order.empty()) decline("a subquery has LIMIT without ORDER BY");
        complete(plan, statement_.schema);
        refuse_numeric_casts(plan.outputs);

        for (std::size_t n = 0; n < plan.outputs.size(); ++n) {
            if (table.arms.size() == 1)
                table.columns.push_back({inner.outputs_.names[n], plan.outputs[n]->prefers, "binary"});
            if (table.columns.at(n).prefers != plan.outputs[n]->prefers)
                table.columns[n].prefers = affinity::mixed;
        }
        if (!select_.is_compound) continue;
        require_sure_order(select_, table.columns, inner.aliases_);
        require_sure_order(select_, table.columns, inner.column_words_);
    }
    return known = std::make_shared<const derived_table>(std::move(table));
}

binder::named_columns binder::add_select(const table_reference& reference) {
    named_columns all;
    if (reference.arms.size() == 1 && !reference.is_left_joined &&
        only_joins_and_filters(*reference.arms.front())) {
        correlation closed{link_.outer};
        all = binder(statement_, *reference.arms.front(), plan_, reference.table.empty() ? link_ : closed)
                  .outputs_;
        refuse_numeric_casts(all.columns);
    } else {
        const auto derived = derive(reference);
        all = add_source({.derived = derived, .is_left_joined = reference.is_left_joined}, derived->columns);
    }
    if (reference.column_names.empty()) return all;
    if (reference.column_names.size() != all.names.size())
        decline("{} has changed its columns", reference.table);
    all.names = reference.column_names;
    return all;
}

binder::named_columns binder::add_table(const table_reference& reference) {
    if (!reference.arms.empty()) return add_select(reference);
    if (const view_schema* view = statement_.schema.view(reference.table)) {
        table_reference of_view = reference;
        of_view.arms = {view->select};
        of_view.column_names = view->column_names;
        return add_select(of_view);
    }
    const table_schema& table = statement_.schema.table(reference.table);
    return add_source({.table = &table, .is_left_joined = reference.is_left_joined}, table.columns);
}

void binder::bind_join(std::size_t from) {
    const table_reference& reference = select_.from[from];
    std::vector<node_ref> conditions;
    if (reference.on) add_conditions(bind(reference.on), conditions);
    for (const std::string& name : reference.using_columns) {
        const node_ref own = tables_[from].find(name);
        if (!own) decline("{} is not a declared column", name);
        conditions.push_back(make_node({form::infix, "=", {find_column({form::name, name}), own}}));
    }

    const std::uint64_t outer = link_.source ? bit_of(*link_.source) : 0;
    for (const node_ref& condition : conditions) {
        if (reference.is_left_joined && (condition->sources & ~outer) >= bit_of(last_sources_[from] + 1))
            decline("a left join refers to a later table");
        (reference.is_left_joined ? plan_.sources[last_sources_[from]].on : plan_.conditions)
            .push_back(condition);
    }
}

} // namespace vex::detail::sql
