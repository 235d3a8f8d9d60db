// As ../small.cpp, for the steps of a query, as a GPU runs them.
#include "sql/step_queries.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_sql)

BOOST_AUTO_TEST_CASE(a_query_with_a_join_and_groups_gives_the_answer_of_sqlite) {
    reference_database sqlite(
        "CREATE TABLE t(k, x); CREATE TABLE u(k, name);"
        "INSERT INTO u VALUES (0, 'zero'), (1, 'one'), (2, 'two'), (4, 'none of those');" +
        counting_to(500) + "INSERT INTO t SELECT i % 5, nullif(i % 7, 3) * 0.5 FROM n");
    vex::sql::database ours(small_shapes()[1].applied_to(make_queues()), sqlite.handle());
    BOOST_TEST(sqlite.agrees_on_device(
        ours, "SELECT name, count(*), sum(x) FROM t JOIN u USING (k) WHERE name LIKE '%o_e%' GROUP BY name"));
}

BOOST_AUTO_TEST_SUITE_END()

// These take too many kernels for PoCL's full optimisation, so CTest runs them under Oclgrind alone.
BOOST_AUTO_TEST_SUITE(small_sql_steps)

BOOST_AUTO_TEST_CASE(subqueries_windows_and_functions_give_the_answers_of_sqlite) {
    reference_database sqlite(step_tables());
    vex::sql::database ours(small_shapes()[1].applied_to(make_queues()), sqlite.handle());
    for (const char* query : step_queries)
        BOOST_TEST(sqlite.agrees_on_device(ours, query));
}

BOOST_AUTO_TEST_SUITE_END()
