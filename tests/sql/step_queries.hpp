// A few queries that reach the device code of joins, subqueries, windows and functions.
#pragma once

#include "sql/reference.hpp"

#include <array>

namespace test {

inline std::string step_tables() {
    return "CREATE TABLE t(k, x); CREATE TABLE u(id INTEGER PRIMARY KEY, name);"
           "INSERT INTO u VALUES (0, 'zero'), (1, 'one'), (2, 'Żółw, and a long name'), (7, NULL);" +
           counting_to(70) + "INSERT INTO t SELECT i % 5, nullif(i % 7, 3) * 0.5 FROM n";
}

/// Each has one column, a, which depends on all its steps.
inline constexpr std::array step_queries{
    "SELECT length(upper(substr(name, id))) + round(id / 8.0, 2) + "
    "length(date(datetime(id * 1e8, 'unixepoch'))) AS a FROM u",
    "SELECT id + x AS a FROM t LEFT JOIN u ON id = k",
    "SELECT (SELECT sum(k) FROM t WHERE x = id / 2.0) AS a FROM u WHERE id IN (SELECT k FROM t)",
    "SELECT dense_rank() OVER w + sum(x) OVER w + lag(k) OVER w AS a FROM t WINDOW w AS (PARTITION BY k)"};

} // namespace test
