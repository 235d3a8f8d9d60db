// The graph type and its operators.
#include "support/checks.hpp"
#include "support/graphs.hpp"

#include <vexil/element_index.hpp>
#include <vexil/views/subrange.hpp>
#include <vexil/views/tag.hpp>

#include <sstream>

using namespace test;
using vex::at_source;
using vex::at_target;
using vex::vertex_subset;

namespace {

using id_vector = vex::vector<vex::vertex_id>;
using edge_test = std::function<bool(const host_edge&)>;

void for_each_graph(const std::function<void(const queue_list&, const host_graph&)>& body) {
    for_each_layout([&](const queue_list& queues) {
        for (const host_graph& host : small_graphs()) {
            BOOST_TEST_INFO_SCOPE(host.name);
            body(queues, host);
        }
    });
}

void check_edges(const vex::graph<>& g, const host_graph& expected) {
    ids out_degrees(expected.vertices), in_degrees(expected.vertices);
    for (const host_edge& edge : expected.edges) {
        ++out_degrees[edge.source];
        ++in_degrees[edge.target];
    }
    BOOST_TEST(g.vertices() == expected.vertices);
    BOOST_TEST(g.edges() == expected.edges.size());
    BOOST_TEST(holds(g.sources(), expected.column(&host_edge::source)));
    BOOST_TEST(holds(g.targets(), expected.column(&host_edge::target)));
    BOOST_TEST(holds(g.out_degrees(), out_degrees));
    BOOST_TEST(holds(g.in_degrees(), in_degrees));
}

VEX_FUNCTION(affine, edge_map_of, (affine, target)(affine, source)(std::size_t, edge), //
             affine map = {source.scale, target.offset + (uint)edge};
             return map;);

/// Gathers, collects and scatters over the set, which should have the edges that pass the test.
void check_operators(const vex::edge_set& edges, const host_graph& ordered, const edge_test& is_in_set) {
    const queue_list& queues = edges.parent().queue_list();
    const std::vector<affine> maps = random_maps(ordered.vertices);
    std::vector<affine> totals(ordered.vertices, first_map), listed, stored(ordered.edges.size(), first_map);
    std::set<vex::vertex_id> entered;
    const vex::vector<affine> values(queues, maps);
    vex::vector<affine> gathered, collected, scattered(queues, stored);

    for (std::uint32_t e = 0; e < ordered.edges.size(); ++e) {
        const host_edge& edge = ordered.edges[e];
        if (!is_in_set(edge)) continue;
        stored[e] = {maps[edge.source].scale, maps[edge.target].offset + e};
        totals[edge.target] = compose()(totals[edge.target], stored[e]);
        listed.push_back(stored[e]);
        entered.insert(edge.target);
    }
    const auto expression = edge_map_of(at_target(values), at_source(values), vex::element_index());
    vex::gather_edges(edges, expression, gathered, first_map, compose());
    vex::collect_edges(edges, expression, collected);
    vex::scatter_edges(edges, expression, scattered);

    BOOST_TEST(edges.size() == listed.size());
    BOOST_TEST(holds(gathered, totals));
    BOOST_TEST(holds(collected, listed));
    BOOST_TEST(holds(scattered, stored));
    BOOST_TEST(holds(edges.targets().ids(), ids(entered.begin(), entered.end())));
}

struct shortest_paths {
    static constexpr double identity = serial::infinity;
    VEX_FUNCTION(double, gather, (double, target)(double, source)(double, length), return source + length;);
    vex::minimum<double> combine;
    VEX_FUNCTION(bool, apply, (double*, distance)(double, total)(std::size_t, step), //
                 const bool falls = total < *distance;
                 if (falls) * distance = total; return falls || (step == 0 && *distance == 0););
};

/// Has no gather, and marks each edge that it follows with the level of its source.
struct marking_search {
    VEX_FUNCTION(bool, apply, (unsigned*, level)(unsigned, step), //
                 if (*level <= step) return false;
                 *level = step; return true;);
    VEX_FUNCTION(double, scatter, (unsigned, source)(unsigned, target)(double, edge), return -1.0 - source;);
};

} // namespace

BOOST_AUTO_TEST_SUITE(graph)

BOOST_AUTO_TEST_CASE(edges_and_their_values_are_put_in_order) {
    for_each_graph([](const queue_list& queues, const host_graph& host) {
        for (const vex::graph_options options :
             {vex::graph_options{}, {true, false}, {false, true}, {true, true}}) {
            BOOST_TEST_INFO_SCOPE("undirected " << options.undirected << ", simple " << options.simple);
            const vex::graph<double> g = host.on(queues, options);
            check_edges(g, host.ordered(options));
            BOOST_TEST(holds(g.values(), host.ordered(options).column(&host_edge::weight)));
            check_edges(vex::graph(host.vertices, g.sources(), g.targets(), {.simple = true}),
                        host.ordered(options).ordered({.simple = true}));
        }
    });
}

BOOST_AUTO_TEST_CASE(a_graph_is_built_from_csr_and_printed) {
    for_each_layout([](const queue_list& queues) {
        const id_vector offsets(queues, {0, 2, 2, 3}), targets(queues, {2, 1, 0});
        const auto g =
            vex::graph<double>::from_csr(offsets, targets, vex::vector<double>(queues, {.5, 6, 7}));
        std::ostringstream text;
        text << g << vex::graph<>::from_csr(offsets, targets) << vertex_subset(g, {2, 0, 2});
        BOOST_TEST(text.str() == "2 -> 0: 7\n0 -> 1: 6\n0 -> 2: 0.5\n2 -> 0\n0 -> 1\n0 -> 2\n{0, 2}");

        vex::graph<double> copy = path_graph(9).on(queues);
        copy = g;
        copy.values().clear();
        BOOST_TEST(holds(g.values(), {7, 6, .5}));
        check_edges(host_graph{"nothing", 0, {}}.on(queues), {});
    });
}

BOOST_AUTO_TEST_CASE(operators_keep_the_order_of_the_edges_in_every_kind_of_set) {
    for_each_graph([](const queue_list& queues, const host_graph& host) {
        const vex::graph<> g = host.on(queues);
        const host_graph ordered = host.ordered();
        check_operators(g, ordered, [](const host_edge&) { return true; });

        // From none, through few enough to push from, to all.
        for (const std::size_t stride : {1000, 61, 2, 1}) {
            BOOST_TEST_INFO_SCOPE("every " << stride);
            const auto members = vertex_subset::where(g, (vex::element_index() + 1) % stride == 0);
            check_operators(in_edges(members), ordered, [&](auto e) { return (e.target + 1) % stride == 0; });
            check_operators(out_edges(members), ordered,
                            [&](auto e) { return (e.source + 1) % stride == 0; });
        }
    });
}

BOOST_AUTO_TEST_CASE(edge_numbers_may_be_wide) {
    const queue_list queues = make_queues();
    const host_graph host = random_graph(300, 6000);
    const vex::graph<double> g = host.on(queues);
    vex::detail::set_overrides(queues[0], {.wide_counts = true});
    check_operators(vex::out_edges({g, {7, 9}}), host.ordered(),
                    [](auto e) { return e.source == 7 || e.source == 9; });
}

BOOST_AUTO_TEST_CASE(a_subset_has_both_forms) {
    for_each_layout([](const queue_list& queues) {
        const vex::graph<> g = path_graph(40).on(queues);
        std::vector<std::uint8_t> flags(40);
        flags[0] = flags[17] = flags[39] = 1;
        for (const vertex_subset& members :
             {vertex_subset(g, {39, 0, 17, 0}), vertex_subset(g, id_vector(queues, {17, 39, 0, 39})),
              vertex_subset::where(g, vex::vector(queues, flags))}) {
            BOOST_TEST(members.size() == 3U);
            BOOST_TEST(holds(members.ids(), {0, 17, 39}));
            BOOST_TEST(holds(members.flags(), flags));
        }
        BOOST_TEST(holds(vertex_subset::range(g, 15, 18).ids(), {15, 16, 17}));
        BOOST_TEST(vertex_subset::all(g).size() == 40U);
        BOOST_TEST(holds(vertex_subset(g, {}).flags(), std::vector<std::uint8_t>(40)));
    });
}

BOOST_AUTO_TEST_CASE(frontier_operators_make_a_search) {
    for_each_graph([](const queue_list& queues, const host_graph& host) {
        const vex::graph<> g = host.on(queues);
        id_vector levels(queues, g.vertices()), offers;
        levels = vex::unreached;
        vertex_subset frontier(g, {0});
        vertex_map(frontier, 0U, levels);
        while (!frontier.empty()) {
            const auto entered =
                edge_filter(frontier, at_source(levels), offers, vex::unreached, vex::minimum<unsigned>());
            frontier = vertex_filter(entered, levels == vex::unreached, offers + 1U, levels);
        }
        BOOST_TEST(holds(levels, serial::levels(host, {0})));
    });
}

BOOST_AUTO_TEST_CASE(accumulators_start_from_their_default_and_reductions_see_members_alone) {
    for_each_layout([](const queue_list& queues) {
        const vex::graph<> g = host_graph{"", 4, {{0, 1}, {2, 1}, {3, 1}, {0, 3}, {1, 0}}}.on(queues);
        const vertex_subset members(g, {0, 2});
        id_vector values(queues, {1, 20, 300, 4000});
        edge_map(members, at_source(values), values, 7);
        BOOST_TEST(holds(values, {7, 308, 7, 8}));
        BOOST_TEST(holds(edge_filter(members).ids(), {1, 3}));

        const std::vector<affine> maps = random_maps(4);
        BOOST_TEST(vertex_reduce(members, vex::vector(queues, maps), first_map, compose()) ==
                   compose()(compose()(first_map, maps[0]), maps[2]));
        BOOST_TEST(vertex_reduce({g, {}}, vex::vector(queues, maps), first_map, compose()) == first_map);
    });
}

BOOST_AUTO_TEST_CASE(operands_may_be_sub_ranges_temporaries_and_the_output) {
    for_each_layout([](const queue_list& queues) {
        host_graph ring = path_graph(60);
        ring.edges.push_back({59, 0});
        const vex::graph<> g = ring.on(queues);
        id_vector wide(queues, tabulate(100, [](std::size_t i) { return static_cast<unsigned>(i); }));
        vex::subrange part(wide, 30, 90);
        const id_vector ones(queues, ids(60, 1));

        gather_edges(g, part + vex::make_temp<1>(at_source(part)) * vex::make_temp<1>(at_source(ones)), part);
        BOOST_TEST(holds(wide, tabulate(100, [](std::size_t i) {
                             return static_cast<unsigned>(i < 30 || i >= 90 ? i : i + 30 + (i + 29) % 60);
                         })));
    });
}

BOOST_AUTO_TEST_CASE(float_totals_repeat_bit_for_bit) {
    const queue_list queues = make_queues();
    const vex::graph<> g = random_graph(2000, 300'000, 4).on(queues);
    const std::vector<float> first = download(vex::pagerank<float>(g, 2));
    for (int run = 0; run < repetitions(20); ++run)
        BOOST_TEST(holds(vex::pagerank<float>(g, 2), first));
}

BOOST_AUTO_TEST_CASE(a_vertex_program_runs_to_the_end) {
    for_each_graph([](const queue_list& queues, const host_graph& host) {
        const vex::graph<double> g = host.on(queues);
        vex::vector<double> distances(queues, std::vector(g.vertices(), serial::infinity));
        distances[0] = 0;
        vex::gas_engine engine(shortest_paths(), g, distances);
        engine.activate_all();
        engine.run();
        BOOST_TEST(holds(distances, serial::distances(host, {0}, true)));
    });
}

BOOST_AUTO_TEST_CASE(an_integer_identity_does_not_narrow_the_totals) {
    struct whole_identity : shortest_paths {
        int identity = 1000;
    };
    const queue_list queues = make_queues();
    const vex::graph g(2, id_vector(queues, ids{0}), id_vector(queues, ids{1}), 0.25);
    vex::vector<double> distances(queues, {0.0, 9.0});
    vex::gas_engine engine(whole_identity(), g, distances);
    engine.activate_all();
    engine.run();
    BOOST_TEST(holds(distances, {0, 0.25}));
}

BOOST_AUTO_TEST_CASE(a_vertex_program_steps_by_hand_and_writes_edges) {
    for_each_layout([](const queue_list& queues) {
        vex::graph<double> g = host_graph{"", 5, {{0, 2}, {1, 2}, {1, 3}, {2, 4}, {4, 0}}}.on(queues);
        id_vector levels(queues, ids(5, 9));
        vex::gas_engine engine(marking_search(), g, levels);
        BOOST_TEST(engine.active().empty());

        engine.activate(0, 2);
        engine.step();
        BOOST_TEST(holds(engine.active().ids(), {2, 3}));
        engine.apply();
        engine.advance();
        BOOST_TEST(engine.active().size() == 1U);
        engine.run();
        BOOST_TEST(engine.steps() == 4U);
        BOOST_TEST(holds(levels, {0, 0, 1, 1, 2}));
        BOOST_TEST(holds(g.values(), {-3, -1, -1, -1, 1})); // the step by hand skipped its scatter
    });
}

BOOST_AUTO_TEST_CASE(bad_input_is_named_and_changes_nothing) {
    const queue_list queues = make_queues(2);
    const id_vector ends(queues, {0, 1, 2});
    BOOST_TEST(throws([&] { vex::graph(2, ends, ends); }, {"edge 2 has the source 2", "2 vertices"}));
    BOOST_TEST(
        throws([&] { vex::graph(3, ends, vex::vector<int>(queues, {0, -4, 1})); }, {"edge 1", "target -4"}));
    BOOST_TEST(throws([&] { vex::graph(3, ends, id_vector(queues, 2)); }, {"3 items in the sources but 2"}));
    BOOST_TEST(throws([&] { vex::graph(std::size_t{1} << 32, ends, ends); }, {"the limit is 4294967294"}));
    BOOST_TEST(throws([&] { vex::graph<>::from_csr(id_vector(queues, {0, 3, 2, 3}), ends); }, {"offset"}));

    const vex::graph g(4, ends, ends);
    id_vector totals(queues, {5, 6, 7, 8}), few = ends;
    BOOST_TEST(throws([&] { gather_edges(g, at_source(ends), totals); }, {"4 items", "3 in the argument"}));
    BOOST_TEST(throws([&] { gather_edges(g, totals, totals); }, {"3 items in the edges of the graph but 4"}));
    BOOST_TEST(throws([&] { gather_edges(g, ends, few); }, {"4 vertices but the output has 3"}));
    BOOST_TEST(throws([&] { gather_edges(g, id_vector({queues[0]}, 3), totals); }, {"gather_edges"}));
    BOOST_TEST(throws([&] { totals = at_source(totals); }, {"at_source and at_target need"}));
    BOOST_TEST(throws([&] { vertex_subset(g, {1, 4}); }, {"no vertex 4"}));
    BOOST_TEST(throws([&] { vertex_subset(g, totals); }, {"no vertex 8"}));
    BOOST_TEST(throws([&] { vertex_subset::range(g, 2, 5); }, {"[2, 5)"}));
    BOOST_TEST(throws([&] { vertex_subset::where(g, ends); }, {"4 items", "but 3"}));
    id_vector unsized;
    BOOST_TEST(
        throws([&] { scatter_edges(vex::out_edges({g, {0}}), ends, unsized); }, {"output has no size"}));
    vex::graph<> same = g;
    BOOST_TEST(throws([&] { vex::gas_engine(marking_search(), same, few); }, {"4 vertices but there are 3"}));
    BOOST_TEST(holds(totals, {5, 6, 7, 8}));
}

BOOST_AUTO_TEST_SUITE_END()
