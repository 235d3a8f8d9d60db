// Traversals, algorithms and generators, against serial code.
#include "support/checks.hpp"
#include "support/graph_analyses.hpp"

#include <climits>
#include <cmath>

using namespace test;

namespace {

verdict is_close(const vex::vector<double>& actual, const std::vector<double>& expected) {
    return holds(rounded_to(download(actual), expected), expected);
}

struct answers {
    answers(const host_graph& given, const vex::graph_options& built_with)
        : host(given), options(built_with), edges(given.ordered(built_with)) {}

    void check_on(const queue_list& queues) const {
        BOOST_TEST_INFO_SCOPE(host.name << ", undirected " << options.undirected);
        const vex::graph<double> g = host.on(queues, options);
        BOOST_TEST(holds(vex::bfs(g, 0), levels));
        BOOST_TEST(holds(vex::sssp(g, 0), distances));
        BOOST_TEST(is_close(vex::pagerank(g, 3), ranks));
        BOOST_TEST(is_close(vex::pagerank(g, {.weights = g.values(), .iterations = 3}), weighted_ranks));
        BOOST_TEST(holds(vex::wcc(g), components));
        BOOST_TEST(holds(vex::cdlp(g, 2), communities));
        BOOST_TEST(is_close(vex::lcc(g), clustering));
        BOOST_TEST(vex::triangles(g) == triangles);
    }

    host_graph host;
    vex::graph_options options;
    host_graph edges;
    ids levels = serial::levels(edges, {0});
    std::vector<double> distances = serial::distances(edges, {0}, true);
    std::vector<double> ranks = serial::pagerank(edges, 3);
    std::vector<double> weighted_ranks = serial::pagerank(edges, 3, true);
    ids components = serial::components(edges);
    ids communities = serial::communities(host.ordered({.distinct = options.distinct}), 2);
    std::vector<double> clustering = serial::clustering(edges);
    std::uint64_t triangles = serial::triangles(edges);
};

void check_algorithms(const host_graph& host, const vex::graph_options& options = {}) {
    const answers expected(host, options);
    for_each_layout([&](const queue_list& queues) { expected.check_on(queues); });
}

/// Relaxes from all of a path whose first vertex has the value `first`, and whose others are unreached.
template <class T, class Length, class Extend = vex::plus<T>>
vex::vector<T> relaxed_path(const queue_list& queues, T first, const std::vector<Length>& lengths,
                            const Extend& extend = {}) {
    const vex::graph<> g = path_graph(lengths.size() + 1).on(queues);
    std::vector<T> start(g.vertices(), std::numeric_limits<T>::max());
    start.front() = first;
    vex::vector<T> values(queues, start);
    vex::relax(vex::vertex_subset::all(g), vex::vector<Length>(queues, lengths), values, extend);
    return values;
}

template <class T, class Length>
void check_sums_do_not_wrap(const queue_list& queues) {
    using limits = std::numeric_limits<T>;
    constexpr T most = limits::max();
    const auto relaxed = [&](T first, const std::vector<Length>& lengths) {
        return relaxed_path(queues, first, lengths);
    };
    BOOST_TEST(holds(relaxed(most, {1, -1, 5}), {most, most, most, most}));
    BOOST_TEST(holds(relaxed(most - 9, {8, -3, 7, -9}), {most - 9, most - 1, most - 4, most, most}));
    BOOST_TEST(holds(relaxed(limits::min() + 2, {-2, 0}), {limits::min() + 2, limits::min(), limits::min()}));
    BOOST_TEST(throws([&] { relaxed(limits::min() + 2, {-1, -2}); }, {"below the least"}));
    if constexpr (sizeof(T) < sizeof(Length))
        BOOST_TEST(holds(relaxed(0, {1, Length(0x1'0000'0001)}), {0, 1, most}));
    if constexpr (std::floating_point<Length>)
        BOOST_TEST(holds(relaxed(0, {1, serial::infinity}), {0, 1, most}));
}

host_graph downloaded(const vex::edge_list& list) {
    const ids sources = download(list.sources), targets = download(list.targets);
    return {"generated", list.vertices,
            tabulate(sources.size(), [&](std::size_t e) { return host_edge{sources[e], targets[e]}; })};
}

} // namespace

BOOST_AUTO_TEST_SUITE(graph_algorithms)

BOOST_AUTO_TEST_CASE(small_graphs_give_the_serial_results) {
    for (const host_graph& host : small_graphs()) {
        check_algorithms(host);
        check_algorithms(host, {.undirected = true});
    }
    check_algorithms(random_graph(20, 300), {.distinct = true});
}

BOOST_AUTO_TEST_CASE(a_hub_with_a_million_edges) {
    check_algorithms(hub_graph(repetitions(1'000'000)));
}

BOOST_AUTO_TEST_CASE(a_path_of_100000_vertices) {
    check_algorithms(path_graph(repetitions(100'000)));
}

BOOST_AUTO_TEST_CASE(a_graph_without_vertices_has_empty_results) {
    const vex::graph<double> g = host_graph{}.on(make_queues());
    BOOST_TEST(vex::pagerank(g, 2).size() +
                   vex::pagerank(g, {.weights = g.values(), .iterations = 2}).size() + vex::wcc(g).size() +
                   vex::cdlp(g, 2).size() + vex::lcc(g).size() ==
               0U);
    BOOST_TEST(vex::triangles(g) == 0U);
}

BOOST_AUTO_TEST_CASE(walks_are_right_under_every_schedule) {
    std::vector<host_graph> hosts = small_graphs();
    hosts.push_back(path_graph(2500));
    for (unsigned seed = 1; seed <= 12; ++seed)
        hosts.push_back(random_graph(700UL * seed, 250UL * seed * seed * seed, 1 + seed % 4, seed));

    for (const host_graph& host : hosts) {
        BOOST_TEST_INFO_SCOPE(host.name);
        const ids sources{0, static_cast<vex::vertex_id>(host.vertices / 2)};
        const ids levels = serial::levels(host, sources);
        const std::vector<double> distances = serial::distances(host, {0}, true);
        for_each_plan(all_shapes(), [&](const queue_list& queues) {
            // Building is the primitives' work, which has tests of its own.
            const vex::detail::overrides forced = vex::detail::overrides_of(queues[0]);
            vex::detail::set_overrides(queues[0], {});
            const vex::graph<double> g = host.on(queues);
            vex::sssp(g, 0);
            vex::detail::set_overrides(queues[0], forced);

            BOOST_TEST(holds(vex::traverse({g, sources}), levels));
            BOOST_TEST(holds(vex::sssp(g, 0), distances));
        });
    }
}

BOOST_AUTO_TEST_CASE(lengths_of_any_spread_give_the_serial_distances) {
    const std::vector<std::function<double(double)>> spreads{
        std::identity(), [](double w) { return w < 100 ? 0 : w; },
        [](double w) { return std::exp2(4 * w - 510); }, [](double w) { return w > 120 ? 1e18 : w; },
        [](double w) { return w > 200 ? serial::infinity : w; }};
    for (const auto& spread : spreads) {
        host_graph host = street_grid(90);
        for (host_edge& edge : host.edges)
            edge.weight = spread(edge.weight);
        const std::vector<double> expected = serial::distances(host.ordered({.undirected = true}), {0}, true);
        for (const std::size_t devices : {1, 3})
            BOOST_TEST(holds(vex::sssp(host.on(make_queues(devices), {.undirected = true}), 0), expected));
    }
}

BOOST_AUTO_TEST_CASE(relax_takes_any_monotone_function_and_negative_lengths) {
    for_each_layout([](const queue_list& queues) {
        host_graph host{"", 40, {{0, 30, 5}, {0, 1, 9}, {1, 30, -7}, {30, 2, 3}}};
        const vex::graph<double> g = host.on(queues);
        const auto relaxed = [&](const vex::graph<double>& on, const auto& extend) {
            vex::vector<int> values(queues, std::vector(40, 99));
            values[0] = 0;
            vex::relax({on, {0}}, on.values(), values, extend);
            return std::vector<int>{values[1], values[30], values[2], values[3]};
        };
        BOOST_TEST(holds(relaxed(g, vex::plus<int>()), {9, 2, 5, 99}));
        BOOST_TEST(holds(relaxed(g, vex::maximum<int>()), {9, 5, 5, 99}));

        host.edges.push_back({2, 1, 3});
        BOOST_TEST(throws([&] { relaxed(host.on(queues), vex::plus<int>()); }, {"cycle of negative length"}));
    });

    // Here each phase has more work than it may do.
    const vex::graph<double> dense = random_graph(300, 6000).on(make_queues());
    vex::vector<int> values(dense.queue_list(), std::vector(300, 0));
    BOOST_TEST(throws([&] { vex::relax({dense, {0}}, dense.values() - 100, values); }, {"fall for ever"}));
}

BOOST_AUTO_TEST_CASE(unreached_stays_unreached_and_sums_do_not_wrap) {
    for_each_layout(check_sums_do_not_wrap<int, double>);
    for_each_plan(all_shapes(), [](const queue_list& queues) {
        vex::detail::overrides forced = vex::detail::overrides_of(queues[0]);
        vex::detail::set_overrides(queues[0], {});
        const vex::graph<double> g = path_graph(4).on(queues);
        vex::vector<int> values(queues, {INT_MAX, INT_MAX, INT_MAX - 1, INT_MAX});
        vex::detail::set_overrides(queues[0], forced);
        vex::relax({g, {0, 2}}, 2, values);
        BOOST_TEST(holds(values, {INT_MAX, INT_MAX, INT_MAX - 1, INT_MAX}));
    });

    const queue_list queues = make_queues();
    check_sums_do_not_wrap<unsigned, std::int64_t>(queues);
    check_sums_do_not_wrap<std::int64_t, std::int64_t>(queues);
    check_sums_do_not_wrap<std::uint64_t, std::int64_t>(queues);

    VEX_FUNCTION(int, own_sum, (int, a)(int, b), return a + b;);
    BOOST_TEST(holds(relaxed_path(queues, INT_MAX, std::vector{1}, own_sum), {INT_MAX, INT_MAX}));
}

BOOST_AUTO_TEST_CASE(only_the_proportions_of_weights_count) {
    const auto scaled = [](double scale) {
        return host_graph{"", 4, {{0, 1, 2 * scale}, {0, 2, 3 * scale}, {1, 1}, {1, 0, 4}, {2, 3, 0}}};
    };
    for (const double scale : {5e307, 1e-307}) {
        const vex::graph<double> g = scaled(scale).on(make_queues());
        BOOST_TEST(is_close(vex::pagerank(g, {.weights = g.values(), .iterations = 5}),
                            serial::pagerank(scaled(1), 5, true)));
    }
}

BOOST_AUTO_TEST_CASE(personalised_ranks_settle_within_the_tolerance) {
    const host_graph host = random_graph(60, 150);
    const std::vector<double> liked = tabulate(60, [](std::size_t v) { return static_cast<double>(v % 3); });
    for (const std::size_t devices : {1, 3}) {
        const vex::graph<double> g = host.on(make_queues(devices));
        const vex::vector<double> personalisation(g.queue_list(), liked);
        std::size_t done = 0;
        const vex::vector<double> ranks = vex::pagerank(g, {.weights = g.values(),
                                                            .personalisation = personalisation,
                                                            .damping = 0.6,
                                                            .tolerance = 1e-6,
                                                            .progress = [&](std::size_t n) { done = n; }});
        const auto after = [&](std::size_t n) { return serial::pagerank(host, n, true, 0.6, liked); };
        const auto change_in = [&](std::size_t n) {
            const std::vector<double> now = after(n), before = after(n - 1);
            return std::inner_product(now.begin(), now.end(), before.begin(), 0.0, std::plus(),
                                      [](double a, double b) { return std::abs(a - b); });
        };
        BOOST_TEST_REQUIRE(done > 1U);
        BOOST_TEST(is_close(ranks, after(done)));
        BOOST_TEST(change_in(done) <= 1e-6);
        BOOST_TEST(change_in(done - 1) > 1e-6);

        BOOST_TEST(
            throws([&] { vex::pagerank(g, {.tolerance = 1e-6, .iterations = 2}); }, {"after 2 iterations"}));
        BOOST_TEST(throws([&] { vex::pagerank(g, {.tolerance = 0}); }, {"above 0"}));
        BOOST_TEST(throws([&] { vex::pagerank(g, {.personalisation = g.values()}); }, {"sizes must match"}));
        for (const double scale : {0, -1}) {
            const vex::vector<double> bad = scale * personalisation;
            BOOST_TEST(throws([&] { vex::pagerank(g, {.personalisation = bad}); }, {"not all 0"}));
        }
    }
}

BOOST_AUTO_TEST_CASE(integer_distances_are_wide_and_do_not_wrap) {
    constexpr std::int64_t most = std::numeric_limits<std::int64_t>::max();
    const queue_list queues = make_queues();
    const vex::graph<> g = path_graph(5).on(queues);
    const vex::vector<std::int64_t> weights(queues, {0, 1LL << 40, most - 1, 1});
    BOOST_TEST(holds(vex::sssp(g, weights, 0), {0, 0, 1LL << 40, most, most}));

    const vex::graph narrow(5, g.sources(), g.targets(), 2'000'000'000);
    BOOST_TEST(holds(vex::sssp(narrow, 2), {most, most, 0, 2'000'000'000, 4'000'000'000}));
}

BOOST_AUTO_TEST_CASE(bad_arguments_are_named) {
    const queue_list queues = make_queues();
    const auto with_weight = [&](double weight) {
        return host_graph{"", 3, {{0, 1}, {2, 1, weight}}}.on(queues);
    };
    BOOST_TEST(throws([&] { vex::sssp(with_weight(-2.5), 0); }, {"from 2 to 1", "weight -2.5"}));
    BOOST_TEST(throws([&] { vex::sssp(with_weight(std::nan("")), 0); }, {"from 2 to 1", "nan"}));
    BOOST_TEST(throws([&] { vex::sssp(with_weight(1), 3); }, {"sssp: the source is 3", "3 vertices"}));
    BOOST_TEST(throws([&] { vex::bfs(with_weight(1), std::size_t{1} << 32); }, {"source is 4294967296"}));
    BOOST_TEST(throws([&] { vex::pagerank(with_weight(1), 1, 1.5); }, {"damping"}));
    for (const double weight : {-1.0, serial::infinity, std::nan("")}) {
        const vex::graph<double> g = with_weight(weight);
        BOOST_TEST(throws([&] { vex::pagerank(g, {.weights = g.values(), .iterations = 1}); },
                          {"pagerank: the edge from 2 to 1"}));
    }
    BOOST_TEST(throws([&] { vex::rmat_edges(queues, 32); }, {"scale is 32"}));
    BOOST_TEST(throws([&] { vex::grid_edges(queues, 1 << 16, 1 << 16); }, {"65536 by 65536"}));
}

BOOST_AUTO_TEST_CASE(a_grid_joins_each_vertex_to_the_next_along_both_axes) {
    for (const auto& [width, height] : {std::pair{7U, 5U}, {1, 4}, {4, 1}, {1, 1}, {0, 3}}) {
        host_graph expected{"", std::size_t{width} * height, {}};
        for (vex::vertex_id v = 0; v < expected.vertices; ++v) {
            if ((v + 1) % width != 0) expected.edges.push_back({v, v + 1});
            if (v + width < expected.vertices) expected.edges.push_back({v, v + width});
        }
        const host_graph grid = downloaded(vex::grid_edges(make_queues(2), width, height)).ordered();
        BOOST_TEST(grid.vertices == expected.vertices);
        BOOST_TEST(holds(grid.column(&host_edge::source), expected.ordered().column(&host_edge::source)));
        BOOST_TEST(holds(grid.column(&host_edge::target), expected.ordered().column(&host_edge::target)));
    }
}

BOOST_AUTO_TEST_CASE(rmat_has_its_probabilities_and_depends_on_its_seed_alone) {
    constexpr unsigned scale = 5;
    constexpr std::size_t edges = 400'000;
    const auto generated = [](std::size_t devices, std::uint64_t seed) {
        return downloaded(vex::rmat_edges(make_queues(devices), scale, edges >> scale, seed));
    };
    const host_graph g = generated(1, 7);
    BOOST_TEST(holds(generated(3, 7).column(&host_edge::target), g.column(&host_edge::target)));
    BOOST_TEST(!holds(generated(1, 8).column(&host_edge::target), g.column(&host_edge::target)));

    std::vector<double> leaving(g.vertices), entering(g.vertices), looping(g.vertices);
    for (const host_edge& edge : g.edges) {
        leaving.at(edge.source) += 1.0 / edges;
        entering.at(edge.target) += 1.0 / edges;
        if (edge.source == edge.target) looping[edge.source] += 1.0 / edges;
    }
    BOOST_TEST(std::ranges::min(leaving) > 0);
    BOOST_CHECK_CLOSE(std::ranges::max(leaving), std::pow(0.76, scale), 2);
    BOOST_CHECK_CLOSE(std::ranges::max(entering), std::pow(0.76, scale), 2);
    BOOST_CHECK_CLOSE(std::ranges::max(looping), std::pow(0.57, scale), 2);
}

BOOST_AUTO_TEST_SUITE_END()
