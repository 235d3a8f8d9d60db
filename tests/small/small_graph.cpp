// As small.cpp, for the walks over graphs.
#include "graph/algorithms/local_moves.hpp"
#include "support/checks.hpp"
#include "support/graph_analyses.hpp"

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
    const vex::graph<double> tiny = path_graph(3).on(queues);
    for (const plan& each : {plans.back(), plans.front()}) {
        each.applied_to(queues);
        BOOST_TEST(holds(vex::bfs(g, 0), serial::levels(host, {0})));
        BOOST_TEST(holds(vex::sssp(g, 0), serial::distances(host, {0}, true)));
    }

    // This is too small for a GPU's piles.
    BOOST_TEST(holds(vex::sssp(tiny, 0), {0, 0.1, 0.2}));
}

BOOST_AUTO_TEST_CASE(analyses_give_the_serial_result) {
    const queue_list queues = make_queues();
    const host_graph host = random_graph(70, 200, 2).ordered({.undirected = true, .simple = true});
    const host_graph sparse = random_graph(70, 80);
    const plan_list plans = small_shapes();
    const vex::graph<> directed = sparse.on(plans.back().applied_to(queues));
    BOOST_TEST(holds(vex::wcc(directed), serial::components(sparse)));
    BOOST_TEST(holds(vex::scc(directed), serial::strong_components(sparse)));

    const vex::graph<> g = host.on(queues, {.undirected = true, .simple = true});
    const vex::vertex_subset sources(g, {0, 9});
    const std::vector<double> scores = serial::betweenness(host, {0, 9}, 0.5);
    for (const plan& each : {plans.back(), plans.front()}) {
        each.applied_to(queues);
        BOOST_TEST(holds(vex::core_numbers(g), serial::core_numbers(host)));
        BOOST_TEST(holds(rounded_to(download(vex::betweenness(sources)), scores), scores));
    }
}

BOOST_AUTO_TEST_CASE(vertices_move_to_their_cliques) {
    const queue_list queues = small_shapes().front().applied_to(make_queues());
    const host_graph ring = ring_of_cliques(6, 6).ordered({.undirected = true});
    std::vector<std::uint64_t> keys, strengths(ring.vertices);
    for (const host_edge& edge : ring.edges) {
        keys.push_back(std::uint64_t{edge.target} << 32 | edge.source);
        strengths[edge.target] += 1000;
    }
    const vex::detail::weighted_edges level{
        {queues, keys}, {queues, std::vector<std::uint64_t>(keys.size(), 1000)}, {queues, strengths}};
    const ids found = download(vex::detail::move_vertices(level, 1).communities);
    BOOST_TEST(holds(found, tabulate(ring.vertices, [&](std::size_t v) { return found[v % 6]; })));
    BOOST_TEST(std::set(found.begin(), found.end()).size() == 6U);
}

BOOST_AUTO_TEST_SUITE_END()
