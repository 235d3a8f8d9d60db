// What the schema says about tables and functions. Each fact is asked of SQLite once, until `forget`.
#pragma once

#include "sql/parse/syntax.hpp"
#include "sql/sqlite/sqlite.hpp"

#include <set>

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
    std::vector<std::string> scan_keys{};     ///< the columns in those terms
    bool has_computed_columns = false;        ///< whose values SQLite works out whenever they are read

    /// The name is in lower case.
    std::optional<std::size_t> find(const std::string& column) const;

    /// A SELECT of these columns. Its rows come in one order, whichever they are. A step may move
    /// some to the batch before it stops at the next.
    statement scan(const connection& sqlite, const std::vector<std::size_t>& chosen, row_batch& batch) const;
};

struct view_schema {
    std::string text; ///< of its SELECT
    select_ref select;
    std::vector<std::string> column_names; ///< in lower case
};

class catalog {
public:
    explicit catalog(const connection& sqlite) : sqlite_(sqlite) {}

    /// Declines all but the ordinary tables of the main database. The name is in lower case.
    const table_schema& table(const std::string& name);

    /// Null unless that is a view of the main database. Throws `obstructed` if an authorizer treats it
    /// otherwise than its SELECT.
    const view_schema* view(const std::string& name);

    /// Throws `obstructed` if an authorizer hides one of the columns, or anything else that loads them; and
    /// SQLite's error if it denies one, or if the table is locked.
    void require_readable(const table_schema& table, const std::vector<std::size_t>& columns);

    /// Declines a function that is not SQLite's own, that an authorizer ignores, or whose result is not fixed
    /// by its arguments' values.
    void require_pure(const node& call);

    /// Declines unless texts compare as their bytes in UTF-8 do.
    void require_plain_text();

    /// Whether any table that is known has some.
    bool has_computed_columns() const;

    /// An authorizer may change its mind at any time, and a lock may be taken.
    void forget_permissions() { permitted_.clear(); }
    void forget();

private:
    struct function_facts {
        bool is_replaced = false;
        bool is_pure_scalar = false;
    };

    function_facts facts_of(const std::string& function);
    void require_own(const std::string& function, std::size_t arguments, std::string_view over = "");

    const connection& sqlite_;
    std::map<std::string, table_schema> tables_;
    std::map<std::string, view_schema> views_;
    std::map<std::string, function_facts> functions_;
    std::set<std::string> permitted_; ///< functions, and SELECTs of columns and of views
    bool has_plain_text_ = false;
};

} // namespace vex::detail::sql
