// Customers, orders and their lines, distributed as in TPC-H, with only the columns that the queries read.
#pragma once

#include "sql/sqlite/sqlite.hpp"

#include <chrono>
#include <cstdio>
#include <random>

namespace orders {

using vex::detail::sql::connection;
using vex::detail::sql::statement;

/// Days count from the start of 1992.
inline std::vector<std::string> calendar() {
    using namespace std::chrono;
    std::vector<std::string> dates;
    for (sys_days day = 1992y / 1 / 1; day < sys_days(1999y / 1 / 1); day += days(1)) {
        const year_month_day date(day);
        char text[32];
        std::snprintf(text, sizeof text, "%d-%02u-%02u", int(date.year()), unsigned(date.month()),
                      unsigned(date.day()));
        dates.emplace_back(text);
    }
    return dates;
}

inline void insert(statement& into, const vex::sql::row& items) {
    into.bind(items);
    into.step();
}

inline void fill(const connection& sqlite, std::int64_t lines) {
    for (const char* step : {"PRAGMA journal_mode = OFF", "PRAGMA synchronous = OFF", "BEGIN",
                             "CREATE TABLE customer(c_custkey INTEGER PRIMARY KEY, c_mktsegment TEXT)",
                             "CREATE TABLE orders(o_orderkey INTEGER PRIMARY KEY, o_custkey INTEGER, "
                             "o_orderdate TEXT, o_shippriority INTEGER)",
                             "CREATE TABLE lineitem(l_orderkey INTEGER, l_quantity INTEGER, l_extendedprice "
                             "REAL, l_discount REAL, "
                             "l_tax REAL, l_returnflag TEXT, l_linestatus TEXT, l_shipdate TEXT)",
                             "CREATE INDEX lines_of_order ON lineitem(l_orderkey)"})
        sqlite.rows(step);
    statement customer = sqlite.prepare("INSERT INTO customer VALUES (?, ?)");
    statement order = sqlite.prepare("INSERT INTO orders VALUES (?, ?, ?, 0)");
    statement line =
        sqlite.prepare("INSERT INTO lineitem VALUES (?, ?, ? / 100.0, ? / 100.0, ? / 100.0, ?, ?, ?)");

    std::mt19937_64 random(1);
    const auto between = [&](std::int64_t least, std::int64_t most) {
        return least + static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(most - least + 1));
    };
    constexpr const char* segments[] = {"AUTOMOBILE", "BUILDING", "FURNITURE", "HOUSEHOLD", "MACHINERY"};
    const std::int64_t customers = lines / 40 + 1;
    for (std::int64_t key = 1; key <= customers; ++key)
        insert(customer, {key, segments[between(0, 4)]});

    constexpr std::int64_t today = 1263;
    constexpr std::int64_t last_order_day = 2405;
    const std::vector<std::string> dates = calendar();
    for (std::int64_t number = 0; lines > 0; ++number) {
        const std::int64_t key = number / 8 * 32 + number % 8 + 1;
        const std::int64_t ordered = between(0, last_order_day);
        insert(order, {key, between(1, customers), dates[ordered]});
        for (std::int64_t left = std::min(between(1, 7), lines); left > 0; --left, --lines) {
            const std::int64_t quantity = between(1, 50);
            const std::int64_t shipped = ordered + between(1, 121);
            const char* flag = shipped + between(1, 30) > today ? "N" : between(0, 1) == 0 ? "R" : "A";
            insert(line, {key, quantity, quantity * between(90'100, 209'899), between(0, 10), between(0, 8),
                          flag, shipped > today ? "O" : "F", dates[shipped]});
        }
    }
    for (const char* step : {"COMMIT", "PRAGMA analysis_limit = 1000", "ANALYZE"})
        sqlite.rows(step);
}

} // namespace orders
