// Binds the names of one SELECT, by SQLite's rules: its tables' columns come first, then the aliases of its
// outputs, and then the names of the query around it.
#pragma once

#include "sql/parse/plan.hpp"

namespace vex::detail::sql {

/// What the SELECTs of a statement share.
struct statement_facts {
    catalog& schema;
    std::size_t selects = 0;
    std::map<const select_syntax*, std::shared_ptr<const derived_table>> derived{}; ///< by the first arm
};

class binder;

/// What a subquery reads of the query around it.
struct correlation {
    binder* outer = nullptr;
    bool is_allowed = false;
    std::vector<node_ref> arguments{};   ///< expressions of the outer query
    std::optional<std::size_t> source{}; ///< the table that stands for them
};

class binder {
public:
    /// It adds the tables and conditions to the plan, which may have those of another SELECT already.
    binder(statement_facts& statement, const select_syntax& select, query_plan& plan, correlation& link);

    /// Adds the other clauses too, after which `complete` may be called.
    void bind_later_clauses();

private:
    /// Columns as a query sees them. The names are in lower case, and empty where there is none.
    struct named_columns {
        std::vector<std::string> names;
        std::vector<node_ref> columns;

        node_ref find(const std::string& name) const;
    };

    // In binder.cpp
    node_ref resolve(const node& name);
    node_ref find_column(const node& name) const;
    node_ref find_alias(const node& name) const;
    void refuse_bare_columns(const node_ref& expression) const;
    node_ref bind(const node_ref& expression);
    node_ref bind_term(const node_ref& term);
    void bind_outputs();

    // In from_clause.cpp
    named_columns add_table(const table_reference& reference);
    named_columns add_select(const table_reference& reference);
    named_columns add_source(source added, const std::vector<column_schema>& columns);
    std::shared_ptr<const derived_table> derive(const table_reference& reference);
    void bind_join(std::size_t from);
    node_ref column_node(std::size_t source, std::size_t column, affinity prefers) const;

    // In correlation.cpp
    node_ref bind_subquery(const node& parsed);
    node_ref outer_column(const node_ref& argument);

    statement_facts& statement_;
    const select_syntax& select_;
    query_plan& plan_;
    correlation& link_;
    std::vector<named_columns> tables_;     ///< for each of FROM
    std::vector<std::size_t> last_sources_; ///< likewise
    named_columns outputs_;
    std::vector<std::string> aliases_;      ///< of the outputs
    std::vector<std::string> column_words_; ///< for each output that is only a name, that name
};

/// Adds the parts of the condition that must each hold, and simpler ones that follow from it.
void add_conditions(const node_ref& condition, std::vector<node_ref>& list);

/// Works out what the clauses need of the groups, the windows and the tables.
void complete(query_plan& plan, catalog& schema);

} // namespace vex::detail::sql
