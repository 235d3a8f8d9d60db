// Subqueries, WITH, views and UNION ALL: the rules of names, of NULL and of empty groups.
#include "sql/reference.hpp"

using namespace test;

namespace {

const std::string club_tables =
    "CREATE TABLE team(id INTEGER PRIMARY KEY, name TEXT, town TEXT, code);"
    "INSERT INTO team VALUES (1, 'reds', 'York', 1), (2, 'blues', 'Bath', 2), (3, '3', NULL, 3), "
    "(4, 'idle', 'York', 4);"
    "CREATE TABLE player(team INT, name TEXT, goals INT);"
    "INSERT INTO player VALUES (1, 'ann', 5), (1, 'bob', 2), (2, 'cy', NULL), (2, 'di', 1), (3, 'ed', 3), "
    "(NULL, 'flo', 9);"
    "CREATE VIEW score(side, total) AS SELECT team, sum(goals) FROM player GROUP BY team -- of each\n;"
    "CREATE VIEW Named AS SELECT t.name AS side, p.* FROM team t JOIN player p ON p.team = t.id";

void check_club_queries(std::initializer_list<const char*> queries, std::size_t devices = 1) {
    reference_database sqlite(club_tables);
    vex::sql::database ours(make_queues(devices), sqlite.handle(), {.device_only = true});
    for (const char* query : queries)
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_subqueries)

BOOST_AUTO_TEST_CASE(in_has_three_values) {
    check_club_queries({"SELECT goals IN (SELECT id FROM team), goals NOT IN (SELECT team FROM player), "
                        "goals IN (SELECT id FROM team WHERE id > 9) FROM player",
                        "SELECT name, town IN (SELECT town FROM team WHERE id < 2) FROM team",
                        "SELECT id, 5 IN (SELECT goals FROM player WHERE team = id) FROM team"});
}

BOOST_AUTO_TEST_CASE(a_correlated_aggregate_of_no_rows_has_its_value) {
    check_club_queries({"SELECT id, (SELECT count(*) + id FROM player WHERE team = id), "
                        "(SELECT coalesce(sum(goals), total(goals)) FROM player WHERE team = id) FROM team"});
}

BOOST_AUTO_TEST_CASE(names_are_found_from_the_inside_out) {
    check_club_queries(
        {"SELECT name, id + 1 AS next FROM team WHERE EXISTS (SELECT 1 FROM player WHERE team = next AND "
         "name < 'd')",
         "SELECT name FROM team t WHERE NOT EXISTS (SELECT 1 FROM player p WHERE team = t.id AND "
         "EXISTS (SELECT 1 FROM team WHERE id = p.goals AND town = t.town))",
         "WITH team AS (SELECT goals AS id FROM player) SELECT id FROM team UNION ALL SELECT team FROM "
         "named"});
}

BOOST_AUTO_TEST_CASE(a_value_keeps_the_affinity_of_its_column) {
    check_club_queries(
        {"SELECT name = (SELECT code FROM team WHERE id = 3), "
         "name = (SELECT code + 0 FROM team WHERE id = 3), '3' IN (SELECT id FROM team) FROM team"});
}

BOOST_AUTO_TEST_CASE(dates_in_a_numeric_column_compare_with_texts_that_are_no_numerals) {
    reference_database sqlite("CREATE TABLE t(k, day DATE, code TEXT);"
                              "INSERT INTO t VALUES (1, '2020-01-02', '1e-1'), (1, '2021-03-04', 'x')");
    vex::sql::database ours(make_queues(), sqlite.handle());
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT k FROM t WHERE day IN (SELECT max(day) FROM t)"));
    BOOST_TEST(sqlite.agrees(ours, "SELECT day < code FROM t"));
    BOOST_TEST(mentions(sqlite.explanation, {"converts a column"}));
}

BOOST_AUTO_TEST_CASE(derived_tables_join_on_any_number_of_devices) {
    for (const std::size_t devices : {1, 3})
        check_club_queries(
            {"SELECT name, total FROM team, score WHERE side = id AND total = (SELECT max(total) FROM score)",
             "SELECT id, one, word FROM team LEFT JOIN (SELECT team, 1 AS one, 'x' AS word FROM player) ON "
             "team = id",
             "SELECT name, (SELECT name FROM player WHERE team = id order by goals DESC LIMIT 1) FROM team",
             "SELECT name, best - goals FROM player, (SELECT max(goals) AS best FROM player)"},
            devices);
}

BOOST_AUTO_TEST_CASE(the_arms_of_union_all_may_differ_in_class) {
    check_club_queries(
        {"SELECT name FROM team UNION ALL SELECT goals FROM player LIMIT 6 OFFSET 2",
         "SELECT name AS n FROM team UNION ALL SELECT name FROM player ORDER BY n DESC LIMIT 4"});
}

BOOST_AUTO_TEST_CASE(a_subquery_that_sqlite_stores_gives_what_it_has_stored) {
    reference_database sqlite("CREATE TABLE t(k INT, r REAL); INSERT INTO t VALUES (1, 2);"
                              "CREATE VIEW reals AS SELECT r FROM t UNION ALL SELECT 0.5 FROM t;"
                              "CREATE VIEW integers AS SELECT k FROM t UNION ALL SELECT 0 FROM t");
    vex::sql::database ours(make_queues(), sqlite.handle());
    for (const char* query :
         {"WITH m AS MATERIALIZED (SELECT 7 AS x, k FROM t) SELECT x, count(*) FROM m WHERE k > 1",
          "WITH m AS MATERIALIZED (SELECT 7 AS x, k FROM t) SELECT count(*) FROM m WHERE k > 1 HAVING x > 0",
          "WITH m AS MATERIALIZED (SELECT (SELECT CAST(r AS NUMERIC) FROM t) FROM t) SELECT * FROM m",
          "WITH m AS MATERIALIZED (SELECT * FROM reals UNION ALL SELECT * FROM integers) SELECT * FROM m"})
        BOOST_TEST(sqlite.agrees(ours, query));
}

BOOST_AUTO_TEST_CASE(a_view_loads_only_what_is_read_of_it_and_may_be_replaced) {
    reference_database sqlite(club_tables);
    vex::sql::database ours(make_queues(), sqlite.handle());
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT goals FROM named"));
    BOOST_TEST(mentions(sqlite.explanation, {"loaded 3 columns"}));
    sqlite.execute("DROP VIEW named; CREATE VIEW named AS SELECT id AS goals FROM team");
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT goals FROM named"));
    sqlite.execute("CREATE TEMP VIEW named AS SELECT 7 AS goals");
    BOOST_TEST(sqlite.agrees(ours, "SELECT goals FROM named"));
}

BOOST_AUTO_TEST_SUITE_END()
