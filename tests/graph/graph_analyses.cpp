// Strong components, cores, betweenness, communities and predecessors, against serial code.
#include "support/graph_analyses.hpp"
#include "support/checks.hpp"

using namespace test;

namespace {

std::vector<host_graph> varied_graphs() {
    std::vector<host_graph> hosts = small_graphs();
    hosts.insert(hosts.end(), {{"no vertices", 0, {}}, street_grid(17), random_graph(200, 330)});
    return hosts;
}

/// Runs `check(g, expected)` on each graph, directed and not, in every layout.
template <class Expect, class Check>
void for_each_varied_graph(const Expect& expect, const Check& check) {
    for (const host_graph& host : varied_graphs())
        for (const bool undirected : {false, true}) {
            BOOST_TEST_INFO_SCOPE(host.name << ", undirected " << undirected);
            const auto expected = expect(host, vex::graph_options{.undirected = undirected});
            for_each_layout([&](const queue_list& queues) {
                check(host.on(queues, {.undirected = undirected}), expected);
            });
        }
}

verdict has_scores(const vex::vector<double>& found, const std::vector<double>& expected) {
    return holds(rounded_to(download(found), expected), expected);
}

/// Each vertex that is reached leads back to vertex 0, along edges that give it its distance.
verdict is_tree_of_paths(const host_graph& g, const std::vector<double>& distances, const ids& predecessors) {
    std::vector<bool> has_edge(g.vertices);
    for (const auto& [source, target, weight] : g.edges)
        if (predecessors.at(target) == source && distances[source] + weight == distances[target])
            has_edge[target] = true;
    for (vex::vertex_id v = 0; v < g.vertices; ++v) {
        const bool is_root = v == 0 || distances[v] == serial::infinity;
        if (is_root ? predecessors[v] != v : !has_edge[v]) return failure(v, " follows ", predecessors[v]);
        vex::vertex_id back = v;
        for (std::size_t steps = 0; steps < g.vertices; ++steps)
            back = predecessors[back];
        if (!is_root && back != 0) return failure(v, " does not lead back to the source");
    }
    return true;
}

verdict are_smallest_members(const ids& labels) {
    for (std::size_t v = 0; v < labels.size(); ++v)
        if (labels[v] > v || labels[labels[v]] != labels[v]) return failure(v, " has the label ", labels[v]);
    return true;
}

} // namespace

BOOST_AUTO_TEST_SUITE(graph_analyses)

BOOST_AUTO_TEST_CASE(strong_components_are_the_vertices_that_reach_each_other) {
    for_each_varied_graph(
        [](const host_graph& host, const auto& options) {
            return serial::strong_components(host.ordered(options));
        },
        [](const vex::graph<>& g, const ids& expected) { BOOST_TEST(holds(vex::scc(g), expected)); });
}

BOOST_AUTO_TEST_CASE(a_long_chain_of_cycles_falls_apart) {
    host_graph chain = path_graph(repetitions(20'000));
    for (vex::vertex_id v = 1; v < chain.vertices; v += 2)
        chain.edges.push_back({v, v - 1});
    const ids expected = tabulate(chain.vertices, [](vex::vertex_id v) { return v / 2 * 2; });
    for (const std::size_t devices : {1, 3})
        BOOST_TEST(holds(vex::scc(chain.on(make_queues(devices))), expected));
}

BOOST_AUTO_TEST_CASE(core_numbers_are_those_of_a_serial_peeling) {
    for_each_varied_graph([](const host_graph& host, const auto&) { return serial::core_numbers(host); },
                          [](const vex::graph<>& g, const ids& expected) {
                              BOOST_TEST(holds(vex::core_numbers(g), expected));
                          });
}

BOOST_AUTO_TEST_CASE(threads_that_join_trees_together_find_the_serial_components) {
    const host_graph host = random_graph(20'000, 30'000, 2);
    const vex::graph<> g = host.on(make_queues());
    vex::detail::set_overrides(g.queue_list()[0], {.forced_schedule = vex::detail::schedule::chunks,
                                                   .forced_shape = vex::detail::tile_shape{1, 8, 16}});
    BOOST_TEST(holds(vex::wcc(g), serial::components(host)));
}

BOOST_AUTO_TEST_CASE(betweenness_is_that_of_brandes_and_repeats) {
    for_each_varied_graph(
        [](const host_graph& host, const auto& options) {
            return serial::betweenness(host.ordered(options), serial::all_vertices(host),
                                       options.undirected ? 0.5 : 1);
        },
        [](const vex::graph<>& g, const std::vector<double>& expected) {
            const vex::vector<double> scores = vex::betweenness(g);
            BOOST_TEST(has_scores(scores, expected));
            BOOST_TEST(holds(vex::betweenness(vex::vertex_subset::all(g)), download(scores)));
        });
}

BOOST_AUTO_TEST_CASE(samples_stand_for_all_sources) {
    // Of a path, a source gives each later vertex the number of those behind that.
    const host_graph path = path_graph(40);
    std::set<ids> drawn;
    for (const std::size_t devices : {1, 3})
        for (const std::uint64_t seed : {0, 1}) {
            std::size_t done = 0;
            const std::vector<double> scores = download(
                vex::betweenness(path.on(make_queues(devices)),
                                 {.samples = 5, .seed = seed, .progress = [&](auto n) { done = n; }}));
            ids sources;
            for (vex::vertex_id v = 1; v < 39; ++v)
                if (scores[v] / (39 - v) > 8.0 * static_cast<double>(sources.size()))
                    sources.push_back(v - 1);
            BOOST_TEST(holds(scores, serial::betweenness(path, sources, 8)));
            BOOST_TEST(done == 5U);
            drawn.insert(sources);
        }
    BOOST_TEST(drawn.size() == 2U);

    const vex::graph<> g = path.on(make_queues());
    BOOST_TEST(holds(vex::betweenness(g, {.samples = 99}), download(vex::betweenness(g))));
    BOOST_TEST(throws([&] { vex::betweenness(g, {.samples = 0}); }, {"samples must be above 0"}));
}

BOOST_AUTO_TEST_CASE(there_may_be_more_paths_than_a_double_holds) {
    // Two vertices of each layer double their paths. The third has far fewer, but joins them now and then.
    host_graph layers{"", 3 * std::size_t{1200}, {{0, 5}}};
    for (vex::vertex_id v = 3; v < layers.vertices; ++v)
        for (vex::vertex_id before = v / 3 * 3 - 3; before < v / 3 * 3; ++before)
            if ((v % 3 == 2) == (before % 3 == 2) || v % 900 == 2) layers.edges.push_back({before, v});
    const std::vector<double> expected = serial::betweenness(layers, {0});
    BOOST_TEST(has_scores(vex::betweenness(vex::vertex_subset(layers.on(make_queues()), {0})), expected));
}

BOOST_AUTO_TEST_CASE(no_two_communities_gain_by_joining_and_devices_do_not_matter) {
    for (const host_graph& host : varied_graphs()) {
        BOOST_TEST_INFO_SCOPE(host.name);
        const vex::graph<double> directed = host.on(make_queues());
        const ids labels = download(vex::louvain(directed, {.weights = directed.values()}));
        BOOST_TEST(labels.size() == host.vertices);
        BOOST_TEST(are_smallest_members(labels));
        BOOST_TEST(serial::best_merger(host, labels) < 1e-12);
        for_each_layout([&](const queue_list& queues) {
            const vex::graph<double> g = host.on(queues);
            BOOST_TEST(holds(vex::louvain(g, {.weights = g.values()}), labels));
        });
    }
}

BOOST_AUTO_TEST_CASE(communities_follow_the_cliques_the_weights_and_the_resolution) {
    host_graph ring = ring_of_cliques(12, 6);
    const ids cliques = tabulate(ring.vertices, [](vex::vertex_id v) { return v % 12; });
    for (const bool undirected : {false, true}) {
        const vex::graph<double> g = ring.on(make_queues(2), {.undirected = undirected});
        BOOST_TEST(holds(vex::louvain(g), cliques));
        BOOST_TEST(holds(vex::louvain(g, {.resolution = 0}), ids(ring.vertices, 0)));
        BOOST_TEST(holds(vex::louvain(g, {.resolution = 1e9}), serial::all_vertices(ring)));
        for (const double scale : {1e300, 1e-300})
            BOOST_TEST(holds(vex::louvain(g, {.weights = scale * g.values()}), cliques));
        BOOST_TEST(holds(vex::louvain(g, {.weights = 0 * g.values()}), serial::all_vertices(ring)));
    }
    const host_graph square{"", 4, {{0, 1, 1}, {1, 2, 9}, {2, 3, 1}, {3, 0, 9}}};
    vex::graph<double> g = square.on(make_queues(), {.undirected = true});
    BOOST_TEST(holds(vex::louvain(g, {.weights = g.values()}), {0, 1, 1, 0}));

    BOOST_TEST(throws([&] { vex::louvain(g, {.resolution = -1}); }, {"resolution"}));
    BOOST_TEST(
        throws([&] { vex::louvain(g, {.weights = -1 * g.values()}); }, {"louvain: the edge from 1 to 0"}));
    g.values()[0] = 2;
    BOOST_TEST(throws([&] { vex::louvain(g, {.weights = g.values()}); }, {"two directions"}));
}

BOOST_AUTO_TEST_CASE(predecessors_lead_back_even_over_edges_that_add_nothing) {
    std::vector<host_graph> hosts = small_graphs();
    hosts.push_back(random_graph(100, 400));
    for (host_edge& edge : hosts.back().edges)
        edge.weight = edge.weight < 60 ? 0 : edge.weight < 100 ? 1e-30 : 1;

    for (const host_graph& host : hosts) {
        BOOST_TEST_INFO_SCOPE(host.name);
        const std::vector<double> distances = serial::distances(host, {0}, true);
        const ids levels = serial::levels(host, {0});
        ids smallest = serial::all_vertices(host);
        for (const auto& [source, target, weight] : host.ordered().edges)
            if (levels[source] < levels[target] && smallest[target] == target) smallest[target] = source;

        std::set<ids> trees;
        for_each_layout([&](const queue_list& queues) {
            const vex::graph<double> g = host.on(queues);
            vex::vector<vex::vertex_id> predecessors;
            BOOST_TEST(holds(vex::bfs(g, 0, predecessors), levels));
            BOOST_TEST(holds(predecessors, smallest));
            BOOST_TEST(holds(vex::sssp(g, 0, predecessors), distances));
            trees.insert(download(predecessors));
        });
        BOOST_TEST(trees.size() == 1U);
        BOOST_TEST(is_tree_of_paths(host, distances, *trees.begin()));
    }

    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const vex::graph<> g = path_graph(5).on(make_queues());
    vex::vector<vex::vertex_id> predecessors;
    vex::sssp(g, vex::vector<std::int64_t>(g.queue_list(), {0, 1, most - 1, 0}), 0, predecessors);
    BOOST_TEST(holds(predecessors, {0, 0, 1, 3, 4}));
}

BOOST_AUTO_TEST_CASE(values_of_the_given_edges_are_put_in_order_or_refused) {
    const host_graph host = random_graph(30, 400);
    for_each_layout([&](const queue_list& queues) {
        const vex::vector from(queues, host.column(&host_edge::source));
        const vex::vector to(queues, host.column(&host_edge::target));
        const vex::vector given(queues, host.column(&host_edge::weight));
        for (const vex::graph_options options :
             {vex::graph_options{}, {.undirected = true}, {.simple = true}}) {
            const vex::graph<> bare(30, from, to, options);
            BOOST_TEST(
                holds(bare.ordered(from, to, given), host.ordered(options).column(&host_edge::weight)));
            if (bare.edges() != 400) BOOST_TEST(throws([&] { vex::sssp(bare, given, 0); }, {"g.ordered("}));
        }

        const vex::graph g(30, from, to, given);
        BOOST_TEST(throws([&] { g.ordered(to, from, given); }, {"not those from which the graph was made"}));
        BOOST_TEST(throws([&] { vex::sssp(g, given, 0); }, {"sssp: the weights are in the order in which"}));
        BOOST_TEST(throws([&] { vex::pagerank(g, {.weights = given}); }, {"Pass g.values()"}));
        BOOST_TEST(throws([&] { vex::louvain(g, {.weights = given}); }, {"Pass g.values()"}));
    });

    // Values that were in order already, or that begin all alike, are no sign of a mistake.
    host_graph plain = host;
    for (std::size_t e = 0; e < 300; ++e)
        plain.edges[e].weight = 1;
    const vex::graph<double> g = plain.on(make_queues());
    BOOST_TEST(holds(vex::sssp(g, vex::vector(g.queue_list(), std::vector(400, 1.0)), 0),
                     serial::distances(host, {0}, false)));
    BOOST_TEST(holds(vex::sssp(host.ordered().on(make_queues()), 0), serial::distances(host, {0}, true)));
}

BOOST_AUTO_TEST_SUITE_END()
