// Graphs across ranks, and the shares of their files.
#include "mpi/ranks.hpp"
#include "support/graph_analyses.hpp"
#include "support/sample_files.hpp"

using namespace test;

namespace {

struct lowest_offer {
    static constexpr double identity = serial::infinity;
    vex::minimum<double> combine;
    VEX_FUNCTION(double, gather, (double, target)(double, source)(double, edge), return source + edge;);
    VEX_FUNCTION(bool, apply, (double*, distance)(double, offer), //
                 return offer < *distance ? (*distance = offer, true) : false;);
};

/// Lines such as "3 12", in which # stands for each of the two numbers.
std::string edge_lines(std::string_view form, int count = 200) {
    std::string text;
    for (int line = 0; line < count; ++line) {
        int number = line % 90;
        for (const char letter : form)
            text += letter == '#' ? std::to_string(std::exchange(number, number * 7 % 97) + 1)
                                  : std::string(1, letter);
    }
    return text;
}

std::string in_utf16(std::string_view ascii) {
    std::string wide = "\xff\xfe";
    for (const char letter : ascii)
        (wide += letter) += '\0';
    return wide;
}

} // namespace

class shared_graph_files : public sample_files {
public:
    /// The shares make up what one process reads. Returns the size of the largest.
    std::size_t check(const std::string& name, const std::string& bytes) const {
        BOOST_TEST_INFO_SCOPE(name << ", which begins " << bytes.substr(0, 20));
        const std::string path = write(name, bytes);
        vex::graph_file all = vex::mpi::read_graph(world(), on_every_rank(path));
        const std::vector<std::size_t> sizes =
            download(vex::mpi::concatenate(world(), std::vector{all.sources.size()}));
        all.sources = download(vex::mpi::concatenate(world(), all.sources));
        all.targets = download(vex::mpi::concatenate(world(), all.targets));
        all.weights = download(vex::mpi::concatenate(world(), all.weights));
        BOOST_TEST(outline(all) == outline(vex::read_graph(path)));
        return std::ranges::max(sizes);
    }

    verdict all_refuse(const std::string& name, const std::string& bytes, std::string_view cause) const {
        const vex::mpi::Context context = make_world();
        const std::string path = on_every_rank(write(name, bytes));
        return throws(
            [&] {
                vex::mpi::read_graph(context, path);
                context.barrier();
            },
            {name, cause});
    }
};

BOOST_FIXTURE_TEST_SUITE(mpi_graphs, shared_graph_files, *boost::unit_test::disabled())

BOOST_AUTO_TEST_CASE(algorithms_give_the_serial_results) {
    for (const host_graph& host : small_graphs()) {
        BOOST_TEST_INFO_SCOPE(host.name);
        const vex::graph<double> g = host.on(world());
        BOOST_TEST(holds(vex::bfs(g, 0), serial::levels(host, {0})));
        BOOST_TEST(holds(vex::sssp(g, 0), serial::distances(host, {0}, true)));
        BOOST_TEST(holds(vex::wcc(g), serial::components(host)));

        const std::vector<double> ranks = download(vex::pagerank<double>(g, 5));
        BOOST_TEST(std::ranges::equal(ranks, serial::pagerank(host, 5),
                                      [](double a, double b) { return std::abs(a - b) < 1e-12; }));
        BOOST_TEST(holds(vex::pagerank<double>(g, 5), ranks));
    }
}

BOOST_AUTO_TEST_CASE(analyses_give_the_serial_results) {
    const host_graph host = random_graph(60, 130, 2);
    const vex::graph<double> g = host.on(world());
    BOOST_TEST(holds(vex::scc(g), serial::strong_components(host)));
    BOOST_TEST(holds(vex::core_numbers(g), serial::core_numbers(host)));

    const std::vector<double> scores = serial::betweenness(host, serial::all_vertices(host));
    BOOST_TEST(holds(rounded_to(download(vex::betweenness(g)), scores), scores));

    const host_graph ring = ring_of_cliques(12, 6);
    BOOST_TEST(holds(vex::louvain(ring.on(world())),
                     tabulate(ring.vertices, [](vex::vertex_id v) { return v % 12; })));
}

BOOST_AUTO_TEST_CASE(a_vertex_program_finds_shortest_paths) {
    const host_graph host = random_graph(300, 900, 2);
    vex::graph<double> g = host.on(world());
    vex::vector<double> distances(
        world(), tabulate(host.vertices, [](std::size_t v) { return v == 0 ? 0 : serial::infinity; }));
    vex::gas_engine engine(lowest_offer(), g, distances);
    engine.activate_all();
    engine.run();
    BOOST_TEST(holds(distances, serial::distances(host, {0}, true)));
}

BOOST_AUTO_TEST_CASE(each_rank_reads_a_share_of_the_edges) {
    const std::string plain = edge_lines("# #\n");
    write("g.v", edge_lines("#\n", 90) + "91\n92\n93\n94\n95\n96\n97\n500\n");
    const std::vector<std::pair<std::string, std::string>> files{
        {"g.el", plain},
        {"g.el", plain + "-5 3"},
        {"g.el", plain + "0100 3"},
        {"g.el", "a 1\n" + plain + "b a\n"},
        {"g.el.gz", gzipped(plain)},
        {"g.txt", in_utf16("# edges\r\n" + plain)},
        {"g.csv", "\xef\xbb\xbf"
                  "from;to;weight\r\n" +
                      edge_lines("v#;v#;0,5\r\n")},
        {"g.csv", edge_lines("v#,v#\n")},
        {"g.csv", "0,5,2\n5,0,7\n2,7,1\n"},
        {"out.g", "% bip unweighted\n% 200 90 97\n" + plain},
        {"g.e", plain},
        {"g.adjlist", edge_lines("# # #\n", 100)},
        {"g.col", "p edge 97 200\n" + edge_lines("e # # 2\nc\n")},
        {"g.mtx", "%%MatrixMarket matrix coordinate pattern symmetric\n97 97 200\n" + plain}};
    for (const auto& [name, bytes] : files)
        BOOST_TEST(check(name, bytes) <= 240U / world().ranks());

    for (const std::string& text : {std::string(), std::string("1 2"), edge_lines("# #\r")})
        check("g.el", text);
    check("g.graph", "3 2\n2\n1 3\n2\n");
    check("g.mtx", "%%MatrixMarket matrix array real general\n2 2\n1\n2\n3\n4\n");
}

BOOST_AUTO_TEST_CASE(every_rank_hears_of_the_first_bad_line) {
    const std::string plain = edge_lines("# #\n");
    const std::string matrix = "%%MatrixMarket matrix coordinate pattern general\n97 97 ";
    BOOST_TEST(all_refuse("g.el", plain + "1 x\n" + plain + "1 y\n", ":201: the id 'x'"));
    BOOST_TEST(all_refuse("g.el.gz", gzipped(plain + "1 x\n"), ":201: the id 'x'"));
    BOOST_TEST(all_refuse("g.el", "a 1\n" + plain, ":1: the id 'a'"));
    BOOST_TEST(all_refuse("g.el", "0100 1\n" + plain + "100 1\n", "one vertex or two"));
    BOOST_TEST(
        all_refuse("g.el", "-1 1\n" + plain + "18446744073709551615 1\n", "neither signed nor unsigned"));
    BOOST_TEST(all_refuse("g.csv", "0,5,2\n5,0,7\n2,7,0\n", "adjacency matrix"));
    BOOST_TEST(all_refuse("g.csv", "1;2;0,5\n" + edge_lines("#;#;1\n") + "1;2;0.5\n", "points and commas"));
    BOOST_TEST(all_refuse("g.mtx", matrix + "201\n" + plain, ":202: the file ends after 200"));
    BOOST_TEST(all_refuse("g.mtx", matrix + "199\n" + plain, "more entries"));
}

BOOST_AUTO_TEST_SUITE_END()
