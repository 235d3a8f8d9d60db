// SQLite itself, as the reference for queries and as the writer of their tables.
#pragma once

#include "support/checks.hpp"
#include "support/devices.hpp"

#include <vexil/sql.hpp>

namespace test {

class reference_database {
public:
    explicit reference_database(const std::string& script = "", const std::string& path = ":memory:");

    sqlite3* handle() const { return handle_.get(); }
    void execute(const std::string& script) const;
    void insert(const std::string& table, const std::vector<vex::sql::row>& rows) const;

    /// Compares the names, and the class and value of every item, or else the error. Rows may come in any
    /// order unless the query has ORDER BY. Reals may differ by rounding only if it has a sum. Under
    /// `device_only`, a refusal passes too.
    verdict agrees(vex::sql::database& ours, const std::string& query, const vex::sql::row& parameters = {});

    /// The same, and the query must run on the device.
    verdict agrees_on_device(vex::sql::database& ours, const std::string& query,
                             const vex::sql::row& parameters = {});

    /// Where the last query ran, and why. It is empty after an error.
    std::string explanation;
    bool ran_on_device = false;

private:
    std::shared_ptr<sqlite3> handle_;
};

/// SQL for a table `n` whose column `i` counts from 1, to go before a SELECT or an INSERT.
inline std::string counting_to(int last) {
    return "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < " +
           std::to_string(last) + ") ";
}

} // namespace test
