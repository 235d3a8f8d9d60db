// The DIMACS challenges: "p PROBLEM VERTICES EDGES", and then a line for each edge. Arcs, as in "a 1 2 7",
// are directed, and edges, as in "e 1 2", are not.
#include "files/formats.hpp"
#include "files/id_lookup.hpp"

namespace vex::detail {
namespace {

/// Passes over comments, and over the "n" lines that describe vertices.
bool next_dimacs_line(line_reader& lines) {
    while (lines.next_data()) {
        const std::string kind = lines.words().keyword("kind of line");
        if (!kind.starts_with('c') && kind != "n") return true;
    }
    return false;
}

/// Returns the number of edges.
std::uint64_t read_dimacs_problem(line_reader& lines, graph_file& graph) {
    if (!next_dimacs_line(lines))
        lines.where().fail("the file ends before its line 'p PROBLEM VERTICES EDGES'");
    word_reader words = lines.words();
    if (words.keyword("kind of line") != "p")
        lines.where().fail("'p PROBLEM VERTICES EDGES' must come before {}", excerpt(lines.line()));

    const std::string problem = words.keyword("problem");
    graph.is_undirected = problem == "edge" || problem == "edges" || problem == "col";
    if (!graph.is_undirected && problem != "sp" && problem != "max")
        lines.where().fail("the problem is {}, but must be sp, max, edge or col", excerpt(problem));

    graph.vertices = words.count("number of vertices", most_file_vertices);
    graph.ids = counted_ids(graph.vertices);
    const std::uint64_t edges = words.count("number of edges");
    words.expect_end();
    return edges;
}

bool first_edge_has_weight(line_reader& lines) {
    constexpr std::size_t words_without_weight = 3;
    if (!next_dimacs_line(lines)) return false;
    std::size_t count = 0;
    for (word_reader words = lines.words(); !words.at_end(); ++count)
        words.word("word");
    lines.put_back();
    return count > words_without_weight;
}

} // namespace

graph_file read_dimacs(line_reader& lines) {
    graph_file graph;
    const std::uint64_t edges = read_dimacs_problem(lines, graph);
    const std::string_view kind = graph.is_undirected ? "e" : "a";

    const bool has_weights = !graph.is_undirected || first_edge_has_weight(lines);
    lines.keep_share();
    const auto read_edge = [&] {
        word_reader words = lines.words();
        if (words.keyword("kind of line") != kind)
            lines.where().fail("edges begin with '{}' in this problem, unlike {}", kind,
                               excerpt(lines.line()));
        graph.sources.push_back(words.index("source", graph.vertices));
        graph.targets.push_back(words.index("target", graph.vertices));
        if (has_weights) graph.weights.push_back(words.real("weight"));
        words.expect_end();
    };
    read_declared(lines, edges, "edges", [&] { return next_dimacs_line(lines); }, read_edge);
    return graph;
}

} // namespace vex::detail
