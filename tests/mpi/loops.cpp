// Device scalars and recordings across ranks.
#include "mpi/ranks.hpp"
#include "support/replays.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(mpi_loops, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(replays_give_the_bits_of_plain_calls) {
    check_iteration(world().queue(), 3001, 10);
    check_churning(world().queue(), 70'001, 2);
}

BOOST_AUTO_TEST_CASE(every_rank_leaves_a_loop_in_the_same_round) {
    const queue_list& queues = world().queue();
    vex::vector<double> x(queues, 100, 1.0);
    vex::device_scalar<double> total(queues, 100);
    const vex::recording halve =
        vex::record(queues, [&] { vex::tie(x, total) = std::tie(x / 2, vex::reduce<vex::SUM>(x / 2)); });
    BOOST_TEST(halve.replay_while(total > 10.0, 1000) == 4);
    BOOST_TEST(total.get() == 6.25);
    BOOST_TEST(throws([&] { vex::record(queues, [&] { total.get(); }).replay(); }, {"get()"}));
    BOOST_TEST(holds(x, std::vector<double>(100, 0.0625)));
}

BOOST_AUTO_TEST_SUITE_END()
