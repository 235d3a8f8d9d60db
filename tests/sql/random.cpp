// Random queries on random tables give SQLite's answers. $VEXIL_TEST_QUERIES sets how many each case runs,
// and $VEXIL_TEST_SEED which. PoCL takes seconds to compile each, so a CPU gets few by default.
#include "sql/random_query.hpp"

using namespace test;

namespace {

int setting(const char* name, int otherwise) {
    return variable(name).empty() ? otherwise : std::stoi(variable(name));
}

void compare_random_queries(const queue_list& queues, unsigned seed, int on_cpu, std::size_t budget = 0) {
    const int count = setting("VEXIL_TEST_QUERIES", (queues[0].device().traits().is_host() ? 1 : 4) * on_cpu);
    reference_database sqlite;
    vex::sql::database ours(queues, sqlite.handle(), {.memory = budget, .device_only = true});
    query_maker maker(seed + 100 * setting("VEXIL_TEST_SEED", 0));

    int on_device = 0;
    for (int n = 0; n < count; ++n) {
        constexpr std::array sizes{300, 150, 0, 200, 1, 300, 40};
        if (n % 2 == 0) maker.fill(sqlite, sizes.at(n / 2 % sizes.size()));
        const std::string query = maker.query();
        BOOST_TEST(sqlite.agrees(ours, query, maker.parameters));
        if (!sqlite.ran_on_device) BOOST_TEST_MESSAGE(sqlite.explanation << ' ' << query);
        on_device += sqlite.ran_on_device ? 1 : 0;
    }
    BOOST_TEST_MESSAGE(on_device << " of " << count << " ran on the device");
    BOOST_TEST(on_device >= count * 2 / 3);
}

queue_list three_queues_of_one_context() {
    const vex::backend::context shared = make_queues()[0].context();
    return {vex::command_queue(shared), vex::command_queue(shared), vex::command_queue(shared)};
}

} // namespace

BOOST_AUTO_TEST_SUITE(sql_random)

BOOST_AUTO_TEST_CASE(on_one_device) {
    compare_random_queries(make_queues(), 1, 12);
}

BOOST_AUTO_TEST_CASE(in_chunks) {
    compare_random_queries(make_queues(), 2, 4, 3000);
}

BOOST_AUTO_TEST_CASE(on_three_queues) {
    compare_random_queries(three_queues_of_one_context(), 3, 4);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(sql_random_long, *boost::unit_test::precondition(is_long_run))

BOOST_AUTO_TEST_CASE(many_more_queries_agree) {
    compare_random_queries(make_queues(), 4, 200);
    compare_random_queries(make_queues(), 5, 50, 3000);
    compare_random_queries(three_queues_of_one_context(), 6, 50);
}

BOOST_AUTO_TEST_SUITE_END()
