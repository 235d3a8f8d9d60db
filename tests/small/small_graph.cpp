// As small.cpp, for the walks over graphs.
#include "support/checks.hpp"
#include "support/graphs.hpp"

using namespace test;

BOOST_AUTO_TEST_SUITE(small_graph)

// The second step pulls, and the hub finds a reached source only among its last edges.
BOOST_AUTO_TEST_CASE(walks_give_the_serial_result) {
    const queue_list queues = make_queues();
    host_graph host = hub_graph(200);
    std::ranges::copy(random_graph(100, 30).edges, std::back_inserter(host.edges));
    std::erase_if(host.edges, [](const host_edge& edge) { return edge.source == 0 && edge.target < 150; });

    const plan_list plans = small_shapes();
    const vex::graph<double> g = host.on(plans.back().applied_to(queues));
    for (const plan& each : {plans.back(), plans.front()}) {
        each.applied_to(queues);
        BOOST_TEST(holds(vex::bfs(g, 0), serial::levels(host, {0})));
        BOOST_TEST(holds(vex::sssp(g, 0), serial::distances(host, {0}, true)));
    }
}

BOOST_AUTO_TEST_SUITE_END()
