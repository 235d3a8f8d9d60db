// What the schema says about tables and functions. Each fact is asked of SQLite once, until `forget`.
#pragma once

#include "sql/sqlite.hpp"
#include "sql/syntax.hpp"

namespace vex::detail::sql {

struct column_schema {
    std::string name;
    affinity prefers;
    std::string collation; ///< in lower case
};

struct table_schema {
    std::string name;
    std::vector<column_schema> columns{};
    std::optional<std::size_t> integer_key{}; ///< the column that tells the rows apart, if it is one
    std::string scan_order{};                 ///< terms for ORDER BY under which no sort is needed

    /// The name is in lower case.
    std::optional<std::size_t> find(const std::string& column) const;

    /// A SELECT of these columns. Its rows come in one order, whichever they are. A step may move
    /// some to the batch before it stops at the next.
    statement scan(const connection& sqlite, const std::vector<std::size_t>& chosen, row_batch& batch) const;
};

class catalog {
public:
    explicit catalog(const connection& sqlite) : sqlite_(sqlite) {}

    /// Declines all but the ordinary tables of the main database. The name is in lower case.
    const table_schema& table(const std::string& name);

    /// Declines a function that is not SQLite's own, or whose result is not fixed by its arguments' values.
    void require_pure(const node& call);

    /// Texts in UTF-16 have another order.
    void require_utf8();

    void forget();

private:
    struct function_facts {
        bool is_replaced = false;
        bool is_pure_scalar = false;
    };

    const connection& sqlite_;
    std::map<std::string, table_schema> tables_;
    std::map<std::string, function_facts> functions_;
    std::string encoding_;
};

} // namespace vex::detail::sql
