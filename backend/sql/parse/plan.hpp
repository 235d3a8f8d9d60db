// A SELECT whose names are bound to the columns of tables.
#pragma once

#include "sql/parse/catalog.hpp"
#include "sql/parse/syntax.hpp"

#include <map>

namespace vex::detail::sql {

/// A table of FROM.
struct source {
    const table_schema* table;
    bool is_left_joined;
    std::vector<node_ref> on{};                   ///< the conditions of a left join
    std::map<std::size_t, std::string> columns{}; ///< those that are read, and the texts of their nodes

    std::vector<std::size_t> columns_read() const;

    /// Whether the expression is the column that tells the rows apart.
    bool is_key(const node& expression) const {
        const auto key = table->integer_key ? columns.find(*table->integer_key) : columns.end();
        return key != columns.end() && key->second == expression.text;
    }
};

struct query_plan {
    std::vector<source> sources;
    std::vector<node_ref> conditions; ///< of WHERE and of inner joins; all must hold

    bool is_grouped = false;
    std::vector<node_ref> keys;
    std::vector<node_ref> dependants; ///< columns that the keys fix
    std::vector<node_ref> aggregates;
    node_ref having;

    bool is_distinct = false;
    std::vector<node_ref> outputs;
    std::vector<order_term> order;
    node_ref limit;
    node_ref offset;
};

query_plan make_plan(const select_syntax& select, catalog& schema);

inline std::uint64_t bit_of(std::size_t source) {
    return std::uint64_t{1} << source;
}

} // namespace vex::detail::sql
