// Lowers expressions to columns.
#pragma once

#include "sql/relation.hpp"
#include "sql/sqlite.hpp"
#include "sql/syntax.hpp"

namespace vex::detail::sql {

class evaluator {
public:
    evaluator(connection& sqlite, const row& parameters) : sqlite_(sqlite), parameters_(parameters) {}

    column operator()(const node& expression, const relation& rows);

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
                                    const site& rows);
    std::optional<column> infix(const node& operation, const column& a, const column& b, const site& rows);
    std::optional<column> call(const node& operation, const std::vector<column>& operands, const site& rows);
    std::optional<column> like(const std::vector<column>& operands, const site& rows);
    column in_list(const side& item, std::vector<column> list, const site& rows);

    connection& sqlite_;
    const row& parameters_;
};

} // namespace vex::detail::sql
