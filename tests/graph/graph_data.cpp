// The published answers for the graphs in $VEXIL_TEST_DATA, on one to three devices.
#include "support/checks.hpp"
#include "support/graph_analyses.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

using namespace test;

namespace {

std::string data_path(const std::string& name) {
    const char* folder = std::getenv("VEXIL_TEST_DATA");
    return std::string(folder == nullptr ? "" : folder).append("/").append(name);
}

verdict has_graphs(boost::unit_test::test_unit_id) {
    return holds_or_skips(std::filesystem::exists(data_path("graphalytics")),
                          "set VEXIL_TEST_DATA to the folder that holds graphalytics/");
}

host_graph edges_of(const vex::graph_file& file) {
    return {"", file.vertices, tabulate(file.sources.size(), [&](std::size_t e) {
                return host_edge{file.sources[e], file.targets[e],
                                 file.weights.empty() ? 1 : file.weights[e]};
            })};
}

struct graphalytics_case {
    std::string algorithm;
    std::string input;
    std::string output;
    bool is_undirected;
    std::string source;
    std::size_t iterations;
};

std::vector<graphalytics_case> graphalytics_cases() {
    std::vector<graphalytics_case> cases;
    for (const std::string name : {"bfs", "sssp", "pr", "wcc", "cdlp", "lcc"}) {
        for (const bool undirected : {false, true}) {
            const std::string own = name + (undirected ? "/undir" : "/dir");
            const std::size_t rounds = name == "cdlp" ? 5 : undirected ? 26 : 14;
            cases.push_back({name, own + (name == "sssp" ? "-input.e" : "-input"), own + "-output",
                             undirected, "1", rounds});

            const std::string example =
                undirected ? "example/example-undirected" : "example/example-directed";
            cases.push_back({name, example + ".e", example + '-' + boost::to_upper_copy(name), undirected,
                             undirected ? "2" : "1", 2});
        }
    }
    return cases;
}

/// The result for each vertex, as Graphalytics writes it.
std::vector<double> results_of(const graphalytics_case& run, const vex::graph_file& file,
                               const vex::graph<double>& g) {
    const auto each = [](const auto& items, const auto& value_of) {
        const auto host = download(items);
        return tabulate(host.size(), [&](std::size_t v) { return static_cast<double>(value_of(host[v])); });
    };
    const auto file_id = [&](vex::vertex_id v) { return std::stod(file.ids[v]); };
    const std::size_t source = file.ids.find(run.source).value_or(0);

    if (run.algorithm == "sssp") return download(vex::sssp(g, source));
    if (run.algorithm == "pr") return download(vex::pagerank(g, run.iterations));
    if (run.algorithm == "lcc") return download(vex::lcc(g));
    if (run.algorithm == "wcc") return each(vex::wcc(g), file_id);
    if (run.algorithm == "cdlp") return each(vex::cdlp(g, run.iterations), file_id);
    return each(vex::bfs(g, source), [](std::int64_t level) {
        return level == vex::unreached ? std::numeric_limits<std::int64_t>::max() : level;
    });
}

/// The columns of the table in SOURCES.md that follow "stored".
std::vector<std::size_t> figures_of(const vex::graph_file& file, const queue_list& queues) {
    const host_graph host = edges_of(file);
    const vex::graph<> g = host.on(queues, {.undirected = file.is_undirected, .simple = true});

    std::set<vex::vertex_id> looping;
    for (const host_edge& edge : host.edges)
        if (edge.source == edge.target) looping.insert(edge.source);
    std::map<vex::vertex_id, std::size_t> sizes;
    std::size_t largest = 0;
    for (const vex::vertex_id label : download(vex::wcc(g)))
        largest = std::max(largest, ++sizes[label]);
    ids levels = download(vex::bfs(g, 0));
    std::erase(levels, vex::unreached);

    return {g.edges(),
            looping.size(),
            host.on(queues, {.undirected = true, .simple = true}).edges() / 2,
            sizes.size(),
            largest,
            std::stoul(file.ids[0]),
            levels.size(),
            std::ranges::max(levels),
            std::accumulate(levels.begin(), levels.end(), std::size_t{0}),
            vex::triangles(g)};
}

/// What NetworkX 3 finds. Its modularity is the lowest of up to three runs of Louvain's method.
struct networkx_figures {
    std::string name;
    std::size_t strong_components;
    std::uint32_t sum_of_core_numbers;
    double modularity;
    std::optional<double> highest_betweenness{};
};

} // namespace

BOOST_AUTO_TEST_SUITE(graph_data, *boost::unit_test::precondition(has_graphs))

BOOST_AUTO_TEST_CASE(all_24_graphalytics_outputs) {
    BOOST_TEST(graphalytics_cases().size() == 24U);
    for (const graphalytics_case& run : graphalytics_cases()) {
        BOOST_TEST_INFO_SCOPE(run.output);
        const vex::graph_file file = vex::read_graph(data_path("graphalytics/" + run.input));
        std::vector<double> expected(file.vertices, -1);
        std::ifstream answers(data_path("graphalytics/" + run.output));
        for (std::string id, value; answers >> id >> value;)
            expected.at(file.ids.find(id).value()) = std::stod(value);

        for_each_layout([&](const queue_list& queues) {
            const auto g = edges_of(file).on(queues, {.undirected = run.is_undirected, .simple = true});
            std::vector<double> found = results_of(run, file, g);
            for (std::size_t v = 0; v < found.size(); ++v)
                if (std::abs(found[v] / expected[v] - 1) <= 1e-5) found[v] = expected[v];
            BOOST_TEST(holds(found, expected));
        });
    }
}

BOOST_AUTO_TEST_CASE(every_row_of_the_table_of_graphs) {
    std::ifstream sources(data_path("SOURCES.md"));
    std::size_t rows = 0;
    for (std::string line; std::getline(sources, line);) {
        if (std::ranges::count(line, '|') != 14) continue;
        std::ranges::replace(line, '|', ' ');
        std::istringstream cells(line);
        std::string name;
        std::size_t vertices = 0, stored = 0;
        if (!(cells >> name >> vertices >> stored)) continue;
        const std::vector<std::size_t> expected(std::istream_iterator<std::size_t>(cells), {});
        BOOST_TEST_INFO_SCOPE(name);
        ++rows;

        if (name.starts_with("gapbs/") && name.ends_with(".graph")) { // they break the METIS format
            BOOST_TEST(throws([&] { vex::read_graph(data_path(name)); }, {name}));
            continue;
        }
        const vex::graph_file file = vex::read_graph(data_path(name));
        BOOST_TEST(file.vertices == vertices);
        BOOST_TEST(file.sources.size() == stored);
        for_each_layout(
            [&](const queue_list& queues) { BOOST_TEST(holds(figures_of(file, queues), expected)); });
    }
    BOOST_TEST(rows == 22U);
}

BOOST_AUTO_TEST_CASE(analyses_agree_with_networkx) {
    const std::vector<networkx_figures> graphs{{"mtx/karate.mtx", 1, 99, 0.4188, 231.0714285714286},
                                               {"mtx/GD01_b.mtx", 1, 36, 0.4968, 160.5},
                                               {"mtx/Ragusa16.mtx", 10, 76, 0.2868, 111.0611111111111},
                                               {"mtx/west0067.mtx", 1, 400, 0.3249, 343.44743348140173},
                                               {"metis/lesmis.graph", 1, 364, 0.5543, 1624.4688004333127},
                                               {"metis/power.graph", 1, 8573, 0.9352},
                                               {"metis/PGPgiantcompo.graph", 1, 30115, 0.8823},
                                               {"snap/wiki-Vote.txt", 5816, 105076, 0.4275}};
    for (const networkx_figures& expected : graphs)
        for (const std::size_t devices : {1, 3}) {
            BOOST_TEST_INFO_SCOPE(expected.name << " on " << devices);
            const vex::graph_file file = vex::read_graph(data_path(expected.name));
            const host_graph host = edges_of(file);
            const queue_list queues = make_queues(devices);
            const vex::graph<> g =
                host.on(queues, {.undirected = file.is_undirected || file.lists_both_ways});

            const ids components = download(vex::scc(g)), cores = download(vex::core_numbers(g));
            BOOST_TEST(std::set(components.begin(), components.end()).size() == expected.strong_components);
            BOOST_TEST(std::accumulate(cores.begin(), cores.end(), 0U) == expected.sum_of_core_numbers);
            if (expected.highest_betweenness)
                BOOST_TEST(std::ranges::max(download(vex::betweenness(g))) == *expected.highest_betweenness,
                           boost::test_tools::tolerance(1e-12));

            host_graph pairs = host.ordered({.undirected = true, .distinct = true});
            std::erase_if(pairs.edges, [](const host_edge& edge) { return edge.source > edge.target; });
            for (host_edge& edge : pairs.edges)
                edge.weight = 1;
            const ids communities = download(vex::louvain(pairs.on(queues)));
            BOOST_TEST(serial::modularity(pairs, communities) > expected.modularity - 0.01);
        }
}

BOOST_AUTO_TEST_SUITE_END()
