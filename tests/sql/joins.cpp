// Joins keep to the budget, whatever the order in FROM; and SQLite runs what it can answer from a little of a
// table.
#include "sql/reference.hpp"

#include <vexil/backend/statistics.hpp>
#include <vexil/vector.hpp>

using namespace test;

namespace {

const std::string keyed_table =
    "CREATE TABLE t(id INTEGER PRIMARY KEY, k INT, x REAL, name TEXT); CREATE INDEX by_name ON t(name);" +
    counting_to(2000) + "INSERT INTO t SELECT i, i % 25, i % 101 / 4.0, 'n' || i FROM n";

} // namespace

BOOST_AUTO_TEST_SUITE(sql_joins)

// The budget lets a piece have about a hundredth of the 160,000 pairs. The command's test measures memory.
BOOST_AUTO_TEST_CASE(pairs_are_made_in_pieces) {
    reference_database sqlite(keyed_table);
    for (const char* query :
         {"SELECT a.k, count(*), sum(a.x * b.x), count(DISTINCT b.x) FROM t a JOIN t b USING (k) GROUP BY 1",
          "SELECT a.id, b.id FROM t a JOIN t b USING (k) ORDER BY a.x - b.x, 1, 2 LIMIT 5",
          "SELECT count(*), count(b.x) FROM t a LEFT JOIN t b ON a.k = b.k AND b.x > a.x + 20"}) {
        const queue_list queues{vex::command_queue(make_queues()[0].context())};
        vex::sql::database ours(queues, sqlite.handle(), {.memory = 400'000});
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
        BOOST_TEST(vex::backend::get_statistics(queues).pooled_bytes <= 400'000U / 8);

        vex::vector<char>(queues, 400'000).clear(); // the pool's limit has ended with the query
        BOOST_TEST(vex::backend::get_statistics(queues).pooled_bytes >= 400'000U);
    }
}

BOOST_AUTO_TEST_CASE(a_limit_ends_a_join_of_more_pairs_than_a_device_can_count) {
    reference_database sqlite("CREATE TABLE t(k);" + counting_to(70'000) + "INSERT INTO t SELECT 1 FROM n");
    vex::sql::database ours(make_queues(), sqlite.handle(), {.device_only = true});
    BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT a.k, b.k FROM t a JOIN t b USING (k) LIMIT 5"));
}

BOOST_AUTO_TEST_CASE(a_table_over_the_budget_is_not_read_again_for_each_of_its_chunks) {
    reference_database sqlite(keyed_table);
    vex::sql::database ours(make_queues(), sqlite.handle(), {.memory = 1000});
    BOOST_TEST(sqlite.agrees(ours, "SELECT id FROM t a WHERE EXISTS (SELECT 1 FROM t WHERE id = a.k)"));
    BOOST_TEST(mentions(sqlite.explanation, {"would read it many times"}));
}

BOOST_AUTO_TEST_CASE(the_join_that_leaves_fewest_rows_goes_first) {
    reference_database sqlite(keyed_table);
    for (const std::string from : {"t a, t b, t c", "t a, t c, t b"}) {
        const queue_list queues{vex::command_queue(make_queues()[0].context())};
        vex::sql::database ours(queues, sqlite.handle());
        BOOST_TEST(sqlite.agrees_on_device(ours, "SELECT count(*) FROM " + from +
                                                     " WHERE a.k = b.k AND a.id = c.id AND c.x = 1"));
        BOOST_TEST(vex::backend::get_statistics(queues).allocated_bytes < 640'000U);
    }
}

BOOST_AUTO_TEST_CASE(look_ups_and_hopeless_queries_open_no_device) {
    reference_database sqlite(keyed_table);
    int opened = 0;
    vex::sql::database ours([&] { return ++opened, make_queues(); }, sqlite.handle());
    const std::vector<std::pair<const char*, const char*>> cases{
        {"SELECT * FROM t WHERE id = 7", "an index finds"},
        {"SELECT b.x FROM t a JOIN t b ON b.id = a.k WHERE a.name = 'n7'", "an index finds"},
        {"SELECT max(id) FROM t", "an index finds"},
        {"SELECT * FROM t LIMIT 3", "stops at its LIMIT"},
        {"SELECT x FROM t WHERE k = 3 ORDER BY id DESC LIMIT 3", "stops at its LIMIT"},
        {"SELECT count(*) FROM t a, t b WHERE a.id < b.k", "no equality"},
        {"SELECT sum(length(hex(x))) FROM t", "lack hex"},
        {"SELECT count(*) FROM t WHERE name = k", "converts a column"}};
    for (const auto& [query, reason] : cases) {
        BOOST_TEST(sqlite.agrees(ours, query));
        BOOST_TEST(mentions(sqlite.explanation, {"Ran in SQLite", reason}));
    }
    BOOST_TEST(opened == 0);

    for (const char* query : {"SELECT x FROM t ORDER BY x LIMIT 3", "SELECT x FROM t LIMIT 3"})
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
    BOOST_TEST(opened == 1);
}

BOOST_AUTO_TEST_SUITE_END()
