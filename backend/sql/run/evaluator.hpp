// Lowers expressions to columns.
#pragma once

#include "sql/parse/syntax.hpp"
#include "sql/sqlite/sqlite.hpp"
#include "sql/values/relation.hpp"

namespace vex::detail::sql {

class evaluator {
public:
    /// Takes a subquery, its operands and their rows.
    using subquery_function = std::function<column(const node&, const std::vector<column>&, const relation&)>;

    evaluator(connection& sqlite, const row& parameters, subquery_function subqueries)
        : sqlite_(sqlite), parameters_(parameters), subqueries_(std::move(subqueries)) {}

    column operator()(const node& expression, const relation& rows);
    std::vector<column> operator()(const std::vector<node_ref>& expressions, const relation& rows);

    /// SQLite works it out, so that literals and functions mean just what they do there.
    value constant(const node& expression) { return sqlite_.evaluate(expression.text, parameters_); }

    /// Keeps the rows in which the condition is true.
    void filter(relation& rows, const node& condition);

    /// One side of a comparison.
    struct side {
        column items;
        affinity prefers;
    };

    /// Converts the sides as SQLite does before it compares them.
    std::pair<column, column> comparable(const side& a, const side& b);

private:
    column converted_for(const side& own, const side& other);
    std::optional<column> on_device(const node& operation, const std::vector<column>& operands,
                                    const work_range& rows);
    std::optional<column> infix(const node& operation, const column& a, const column& b,
                                const work_range& rows);
    std::optional<column> call(const node& operation, const std::vector<column>& operands,
                               const work_range& rows);
    std::optional<column> like(const std::vector<column>& operands, const work_range& rows);
    column in_list(const side& item, std::vector<column> list, const work_range& rows);

    connection& sqlite_;
    const row& parameters_;
    subquery_function subqueries_;
};

bool is_comparison(const node& operation);

/// Whether the devices lack the operation for every kind of operand, so that SQLite must list its results.
bool is_only_listed(const node& operation);

[[noreturn]] void decline_conversion();

} // namespace vex::detail::sql
