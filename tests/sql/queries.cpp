// Queries that random ones seldom reach: large ones, and those that SQLite must run.
#include "sql/reference.hpp"
#include "sql/run/execute.hpp"

#include <sqlite3.h>

#include <bit>
#include <random>

using namespace test;

namespace {

/// Its names are too many for a dictionary, and its columns grow wider after the first block.
std::string large_table() {
    return "CREATE TABLE big(id INTEGER PRIMARY KEY, grows, price NUMERIC, tag TEXT, name TEXT);" +
           counting_to(140'000) +
           "INSERT INTO big SELECT i, iif(i < 70000, i % 100, i * 100000), iif(i < 70000, i % 9, i / 10.0), "
           "nullif('tag' || (i * 7 % 1000), 'tag5'), nullif('name ' || (i * 7919 % 90001) || iif(i % 3, '', "
           "' and more'), 'name 7') FROM n";
}

const std::string shop_tables =
    "CREATE TABLE item(id INTEGER PRIMARY KEY, name TEXT, price DECIMAL, made DATE, odd, loud TEXT COLLATE "
    "NOCASE);"
    "INSERT INTO item VALUES (1, 'pen', 2, '2020-01-31', 1, 'a'), (2, 'ink', 0.1, '2021-06-01', 'x', 'A'),"
    "                        (3, 'Żubr', NULL, NULL, 2.5, 'b'), (4, '10', 7.25, '2021-12-24', NULL, NULL);"
    "CREATE TABLE sale(item INT, shop TEXT, count INT, PRIMARY KEY (shop DESC, item)) WITHOUT ROWID;"
    "INSERT INTO sale VALUES (1, 'north', 3), (2, 'north', 5), (1, 'south', 9223372036854775807), (9, "
    "'east', 1);"
    "CREATE TABLE town(shop TEXT, town TEXT); INSERT INTO town VALUES ('north', 'A'), ('north', 'B'), "
    "('east', 'C')";

/// The rows that the devices give beside a SQLite that compensates its sums, whether or not this one does.
std::vector<vex::sql::row> with_compensation(sqlite3* handle, const queue_list& queues, std::size_t budget,
                                             const std::string& query) {
    namespace sql = vex::detail::sql;
    sql::connection sqlite(handle);
    sql::catalog schema(sqlite);
    sql::resident_tables tables(sqlite, [&] { return queues; }, budget);
    const vex::sql::row parameters;
    sql::executor devices(sqlite, parameters, tables, sql::summation::compensated);
    const auto columns = devices.answer(sql::make_plan(sql::parse_select(query), schema));
    BOOST_TEST((devices.chunks() > 1) == (budget > 0));

    std::vector<vex::sql::row> rows(columns.front().size());
    for (const auto& column : columns)
        for (std::size_t i = 0; i < rows.size(); ++i)
            rows[i].push_back(sql::value_of(column[i]));
    return rows;
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_queries)

BOOST_AUTO_TEST_CASE(a_large_table_loads_sorts_and_groups) {
    reference_database sqlite(large_table());
    vex::sql::database ours(make_queues(), sqlite.handle());
    for (const char* query :
         {"SELECT * FROM big",
          "SELECT name, price FROM big WHERE name LIKE '%1_ and%' OR name < 'name 2' OR name = tag ORDER BY "
          "price DESC, id LIMIT 7",
          "SELECT coalesce(name, tag) AS n, count(*), max(name) FROM big GROUP BY n ORDER BY n"})
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
}

BOOST_AUTO_TEST_CASE(joins_groups_and_names_follow_sqlite) {
    reference_database sqlite(shop_tables);
    vex::sql::database ours(make_queues(), sqlite.handle(), {.device_only = true});
    for (const char* query :
         {"SELECT * FROM sale LEFT JOIN town USING (shop)",
          "SELECT name, town FROM item LEFT JOIN sale ON item = id, town t WHERE t.shop = sale.shop",
          "SELECT name, round(total(price) / 3, 2) AS id FROM item GROUP BY id ORDER BY id, name",
          "SELECT id IN (9, 8, 7, 6, 5, 4, 2, 0, -1), name IN ('a', 'b', 'c', 'd', 'e', 'f', 'g', 'ink', "
          "'pen') FROM item",
          "SELECT strftime('%Y', made), price * 2 AS twice FROM item WHERE made >= '2021' OR twice = '4' OR "
          "name < 9"})
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT :a, ?, :a, @b FROM item WHERE id > ?1",
                                       {2, "x", vex::sql::blob{}}));
}

BOOST_AUTO_TEST_CASE(keys_of_any_width_group_the_rows_that_a_filter_keeps) {
    reference_database sqlite(
        "CREATE TABLE t(id, few, spread, x);" + counting_to(300) +
        "INSERT INTO t SELECT i, i % 3, i % 7 * 100000000, nullif(i % 5, 2) / 4.0 FROM n");
    vex::sql::database ours(make_queues(), sqlite.handle());
    for (const char* keys : {"few", "spread", "x", "x, few"}) {
        const std::string query =
            vex::detail::formatted("SELECT {0}, sum(id) FROM t WHERE id > ? GROUP BY {0} ORDER BY {0}", keys);
        for (const int least : {100, 300})
            BOOST_TEST(sqlite.agrees_on_device(ours, query, {least}));
    }
}

BOOST_AUTO_TEST_CASE(aggregates_of_nothing_but_nulls_give_one_row) {
    reference_database sqlite("CREATE TABLE t(x); CREATE TABLE empty(x); INSERT INTO t VALUES (NULL)");
    vex::sql::database ours(make_queues(), sqlite.handle());
    for (const char* query : {"SELECT max(x) FROM t", "SELECT min(x) FROM empty", "SELECT sum(x) FROM t"})
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
}

BOOST_AUTO_TEST_CASE(products_are_rounded_before_they_are_added) {
    reference_database sqlite("CREATE TABLE t(x REAL);" + counting_to(100) +
                              "INSERT INTO t SELECT i / 7.0 FROM n");
    vex::sql::database ours(make_queues(), sqlite.handle());
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT x * x - x * 0.1, x * 7 - 3 FROM t"));
}

BOOST_AUTO_TEST_CASE(sums_keep_what_they_round_off_where_sqlite_does) {
    reference_database sqlite(
        "CREATE TABLE t(k, r REAL, n INT);" + counting_to(400) +
        "INSERT INTO t SELECT i % 2, CASE WHEN i < 3 THEN 1e16 WHEN i > 398 THEN -1e16 ELSE 1 END,"
        "CASE WHEN i < 3 THEN 1 << 62 WHEN i > 398 THEN -1 << 62 ELSE 1 END FROM n");
    const vex::backend::context shared = make_queues()[0].context();
    const queue_list one{vex::command_queue(shared)};
    const queue_list three{one[0], vex::command_queue(shared), vex::command_queue(shared)};
    const std::string sums = "SELECT sum(r), avg(r), total(n) FROM t";
    const std::vector<vex::sql::row> whole{{396.0, 0.99, 396.0}};
    const std::vector<vex::sql::row> halves(2, {198.0, 0.99, 198.0});
    BOOST_TEST((with_compensation(sqlite.handle(), one, 0, sums) == whole));
    BOOST_TEST((with_compensation(sqlite.handle(), one, 3000, sums) == whole));
    BOOST_TEST((with_compensation(sqlite.handle(), three, 0, sums + " GROUP BY k") == halves));
    BOOST_TEST((with_compensation(sqlite.handle(), one, 0, sums + " GROUP BY k * 0.5") == halves));

    sqlite.execute("CREATE TABLE u(x); INSERT INTO u VALUES (1e16), (1), (-1e16)");
    vex::sql::database ours(one, sqlite.handle());
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT sum(x), total(x), avg(x) FROM u"));
}

BOOST_AUTO_TEST_CASE(a_real_is_printed_as_sqlite_prints_it) {
    const reference_database sqlite;
    vex::detail::sql::connection asked(sqlite.handle());
    std::vector<double> reals{0.0,  -0.0, 0.1,    0.1 + 0.2, 1.0 / 3,  1e15,
                              1e16, 1e17, 5e-324, HUGE_VAL,  -HUGE_VAL};
    std::mt19937_64 random(1);
    for (int n = 0; n < 1000; ++n) {
        reals.push_back(std::bit_cast<double>(random() & ~(std::uint64_t{1} << 52)));
        reals.push_back(static_cast<double>(random() % 1'000'000) / -1e8);
    }
    for (const double real : reals)
        BOOST_TEST(vex::sql::to_string(real) ==
                   std::get<std::string>(asked.evaluate("CAST(?1 AS TEXT)", {real})));
}

BOOST_AUTO_TEST_CASE(a_query_may_have_more_columns_than_a_kernel_has_arguments) {
    std::string names = "c0";
    std::string values = "i";
    std::string sums = "sum(c0)";
    std::string all_added = "c0";
    for (int n = 1; n < 150; ++n) {
        const std::string number = std::to_string(n);
        names += ", c" + number;
        values += ", (i + " + number + ") % 50";
        sums += ", sum(c" + number + ")";
        all_added += " + c" + number;
    }
    reference_database sqlite("CREATE TABLE t(" + names + ");" + counting_to(20) + "INSERT INTO t SELECT " +
                              values + " FROM n");
    vex::sql::database ours(make_queues(), sqlite.handle());
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT *, " + all_added + " FROM t"));
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT " + sums + " FROM t"));
}

BOOST_AUTO_TEST_CASE(sqlite_runs_what_the_devices_cannot_match) {
    reference_database sqlite(shop_tables);
    vex::sql::database ours(make_queues(), sqlite.handle());
    vex::sql::database strict(make_queues(), sqlite.handle(), {.device_only = true});
    std::string deep = "id";
    for (int n = 0; n < 300; ++n)
        deep += " + 1";
    const std::vector<std::pair<std::string, const char*>> cases{
        {"SELECT odd FROM item", "item.odd: it mixes"},
        {"SELECT id FROM item WHERE loud = 'a'", "collation nocase"},
        {"SELECT count + 1 FROM sale", "may overflow"},
        {"SELECT sum(count) FROM sale WHERE item = 2", "may overflow"},
        {"SELECT name FROM sqlite_master", "not a table of the main database"},
        {"SELECT (SELECT item FROM sale) FROM item", "several rows"},
        {"SELECT (SELECT town FROM town WHERE town.shop = sale.shop) FROM sale", "several rows"},
        {"SELECT EXISTS (SELECT DISTINCT shop FROM town LIMIT 1 OFFSET 2) FROM item", "DISTINCT and OFFSET"},
        {"SELECT (SELECT sum(id) FROM town) FROM item", "belongs to the query around it"},
        {"SELECT (SELECT count(*) FROM sale WHERE item < id) FROM item", "no equality"},
        {"SELECT count(*) FROM (SELECT item FROM sale LIMIT 2)", "LIMIT without ORDER BY"},
        {"SELECT * FROM (SELECT id FROM item UNION ALL SELECT 2.0 FROM item)", "differ in the type"},
        {"SELECT id, name FROM item UNION ALL SELECT name, id FROM item ORDER BY id", "different places"},
        {"WITH a AS (SELECT * FROM town), town AS (SELECT id FROM item) SELECT * FROM a",
         "before it has defined"},
        {"SELECT sum(id) OVER (ORDER BY id ROWS 1 PRECEDING) FROM item", "frames that slide"},
        {"SELECT ntile(2) OVER (ORDER BY id) FROM item", "window function ntile"},
        {"SELECT id FROM item, town", "no equality"},
        {"SELECT name, max(id) FROM item", "neither grouped"},
        {"SELECT id FROM item WHERE name = id", "converts a column"},
        {"SELECT id FROM item WHERE random() IS NULL", "random"},
        {"SELECT id FROM item WHERE price IS TRUE", "IS TRUE"},
        {"SELECT \"text\" FROM item", "not a declared column"},
        {"SELECT id FROM item UNION SELECT 9", "UNION"},
        {"SELECT " + deep + " FROM item", "nested more than 200"},
        {"SELECT 1", "no table"}};
    for (const auto& each : cases) {
        BOOST_TEST(sqlite.agrees(ours, each.first));
        BOOST_TEST(mentions(sqlite.explanation, {"Ran in SQLite", each.second}));
        BOOST_TEST(throws<vex::sql::not_on_device>([&] { strict.query(each.first); }, {each.second}));
    }
    for (const char* mistaken : {"SELECT sum(count) FROM sale", "SELECT nothing_here FROM item", "SELEC 1",
                                 "SELECT shop FROM sale, town"})
        BOOST_TEST((sqlite.agrees(ours, mistaken) && sqlite.explanation.empty()), mistaken);
}

BOOST_AUTO_TEST_CASE(odd_keys_and_huge_function_tables_go_to_sqlite) {
    reference_database sqlite("CREATE TABLE k(id INTEGER PRIMARY KEY DESC, name TEXT, v INT);"
                              "INSERT INTO k VALUES (NULL, 'low', 1), (NULL, 'high', 30000)");
    vex::sql::database ours(make_queues(), sqlite.handle());
    BOOST_TEST(sqlite.agrees(ours, "SELECT id, name, max(v) FROM k GROUP BY id"));
    BOOST_TEST(sqlite.agrees(ours, "SELECT length(printf('%.*c', v, '*')) FROM k"));
    BOOST_TEST(mentions(sqlite.explanation, {"too large"}));
}

BOOST_AUTO_TEST_CASE(infinities_that_cancel_on_one_device_spoil_the_whole_sum) {
    reference_database sqlite("CREATE TABLE f(r REAL); INSERT INTO f VALUES (9e999), (-9e999);" +
                              counting_to(99) + "INSERT INTO f SELECT 1 FROM n");
    vex::sql::database ours(make_queues(2), sqlite.handle());
    BOOST_TEST(sqlite.agrees(ours, "SELECT sum(r), total(r), avg(r) FROM f"));
}

BOOST_AUTO_TEST_CASE(a_replaced_image_is_loaded_again) {
    reference_database sqlite;
    vex::sql::database ours(make_queues(), sqlite.handle());
    for (const std::string item : {"1", "2"}) {
        const reference_database source("CREATE TABLE t(a); INSERT INTO t VALUES (" + item + ")");
        sqlite3_int64 size = 0;
        unsigned char* image = sqlite3_serialize(source.handle(), "main", &size, 0);
        BOOST_REQUIRE(sqlite3_deserialize(sqlite.handle(), "main", image, size, size,
                                          SQLITE_DESERIALIZE_FREEONCLOSE) == SQLITE_OK);
        BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT sum(a) FROM t"));
    }
}

BOOST_AUTO_TEST_CASE(a_changed_connection_is_heeded) {
    reference_database sqlite(shop_tables);
    vex::sql::database ours(make_queues(), sqlite.handle());
    const std::string query = "SELECT name FROM item WHERE name LIKE 'P%'";
    BOOST_TEST(sqlite.agrees_on_device(ours, query));
    sqlite.execute("PRAGMA case_sensitive_like = 1");
    BOOST_TEST(sqlite.agrees(ours, query));
    sqlite.execute("CREATE TEMP TABLE item AS SELECT 'Pot' AS name");
    BOOST_TEST(sqlite.agrees(ours, "SELECT name FROM item"));

    reference_database wide(
        "PRAGMA encoding = 'UTF-16le'; CREATE TABLE t(x); INSERT INTO t VALUES ('z'), ('Ż')");
    vex::sql::database on_wide(make_queues(), wide.handle());
    BOOST_TEST(wide.agrees(on_wide, "SELECT x FROM t ORDER BY x"));
}

BOOST_AUTO_TEST_SUITE_END()
