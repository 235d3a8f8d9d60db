// A SELECT whose names are bound to the columns of tables.
#pragma once

#include "sql/parse/catalog.hpp"
#include "sql/parse/syntax.hpp"

#include <functional>
#include <map>

namespace vex::detail::sql {

struct derived_table;

/// A table of FROM. If it is neither stored nor derived, it is the outer table of a correlated subquery: a
/// row for each set of values that the subquery is given, with the row's number and then those values.
struct source {
    const table_schema* table = nullptr;
    std::shared_ptr<const derived_table> derived{};
    bool is_left_joined = false;
    std::vector<node_ref> on{};                   ///< the conditions of a left join
    std::map<std::size_t, std::string> columns{}; ///< those that are read, and the texts of their nodes

    bool is_outer() const { return table == nullptr && !derived; }
    std::vector<std::size_t> columns_read() const;

    /// Whether it has at most one row, whatever the data.
    bool is_single_row() const;
};

struct query_plan {
    std::vector<source> sources;
    std::vector<node_ref> conditions; ///< of WHERE and of inner joins; all must hold

    bool is_grouped = false;
    std::vector<node_ref> keys;
    std::vector<node_ref> dependants; ///< columns that the keys fix
    std::vector<node_ref> aggregates;
    node_ref having;
    std::vector<node_ref> windows;

    bool is_distinct = false;
    std::vector<node_ref> outputs;
    std::vector<order_term> order;
    node_ref limit;
    node_ref offset;

    /// Whether each row that WHERE keeps is one of the answer, as far as LIMIT lets it.
    bool streams() const { return !is_grouped && !is_distinct && order.empty() && windows.empty(); }

    /// Whether the expression is the column that tells the rows of its table apart.
    bool is_key(const node& expression) const;

    /// Visits each node of each clause, but does not enter subqueries.
    void for_each_node(const std::function<void(const node&)>& visit) const;
};

/// A subquery in FROM that cannot be merged into its reader. A statement runs it once, however many read it.
struct derived_table {
    std::vector<query_plan> arms;
    std::vector<column_schema> columns;
    bool is_whole_answer = false; ///< if not, SQLite may convert its items to their columns' affinities
};

/// A correlated subquery runs once for all rows, as a join with its outer table. Its first output is then the
/// number of the outer row. The others are nothing for EXISTS; the item and a candidate for IN; or the value.
struct subquery_plan {
    query_plan rows;
    bool is_ordered = false;

    /// The value of a correlated aggregate without GROUP BY, whose other outputs are the aggregates.
    node_ref of_totals;

    bool is_correlated() const { return std::ranges::any_of(rows.sources, &source::is_outer); }
};

query_plan make_plan(const select_syntax& select, catalog& schema);

/// Visits the plan, and each that is within it.
void for_each_plan(const query_plan& plan, const std::function<void(const query_plan&)>& visit);

inline std::uint64_t bit_of(std::size_t source) {
    return std::uint64_t{1} << source;
}

} // namespace vex::detail::sql
