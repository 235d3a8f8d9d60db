// METIS: "VERTICES EDGES [CODE [WEIGHTS PER VERTEX]]", and then a line of neighbours for each vertex, blank
// if it has none. Each edge is listed at both its ends, and is kept so.
#include "files/formats.hpp"
#include "files/id_lookup.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>

namespace vex::detail {
namespace {

struct metis_header {
    place where;
    std::size_t vertices = 0;
    std::uint64_t edges = 0;
    bool has_vertex_sizes = false;
    std::uint64_t vertex_weights = 0;
    bool has_edge_weights = false;
};

metis_header read_metis_header(line_reader& lines) {
    if (!lines.next_data()) lines.where().fail("the file ends before its header, 'VERTICES EDGES'");
    word_reader words = lines.words();
    metis_header header;
    header.where = lines.where();
    header.vertices = words.count("number of vertices", most_file_vertices);
    header.edges = words.count("number of edges", INT64_MAX);

    const std::uint64_t code = words.at_end() ? 0 : words.count("format code", 111);
    if (code % 10 > 1 || code / 10 % 10 > 1)
        header.where.fail("the format code is {}, but each of its digits must be 0 or 1", code);
    header.has_vertex_sizes = code / 100 == 1;
    header.has_edge_weights = code % 10 == 1;

    const std::uint64_t weights = words.at_end() ? 0 : words.count("number of weights per vertex");
    if (code / 10 % 10 == 1)
        header.vertex_weights = std::max<std::uint64_t>(weights, 1);
    else if (weights > 0)
        header.where.fail("the header counts vertex weights, but format code {} says there are none", code);
    words.expect_end();
    return header;
}

void read_metis_vertex(word_reader words, std::uint32_t vertex, const metis_header& header,
                       graph_file& graph) {
    if (header.has_vertex_sizes) words.count("vertex size that the format code calls for");
    for (std::uint64_t i = 0; i < header.vertex_weights; ++i)
        words.real("vertex weight that the format code calls for");
    while (!words.at_end()) {
        graph.sources.push_back(vertex);
        graph.targets.push_back(words.index("neighbour", header.vertices));
        if (header.has_edge_weights) graph.weights.push_back(words.real("edge weight"));
    }
}

/// Some writers list a loop twice and some once.
void check_metis_edge_count(const graph_file& graph, const metis_header& header) {
    const std::size_t entries = graph.sources.size();
    std::size_t loops = 0;
    for (std::size_t i = 0; i < entries; ++i)
        loops += graph.sources[i] == graph.targets[i] ? 1 : 0;
    if (entries != 2 * header.edges && entries + loops != 2 * header.edges)
        header.where.fail("the header declares {} edges, but the lines list {} neighbours, not {}; METIS "
                          "lists each edge at both its ends",
                          header.edges, entries, 2 * header.edges);
}

/// Source, target and the bits of the weight.
using metis_arc = std::array<std::uint64_t, 3>;

metis_arc metis_arc_at(const graph_file& graph, std::size_t i) {
    return {graph.sources[i], graph.targets[i],
            graph.weights.empty() ? 0 : std::bit_cast<std::uint64_t>(graph.weights[i])};
}

metis_arc reverse_of(const metis_arc& arc) {
    return {arc[1], arc[0], arc[2]};
}

/// In a sound file the hashes of the arcs and of their reverses cancel, so only a faulty one is sorted.
std::optional<metis_arc> find_unmatched_arc(const graph_file& graph) {
    const auto hash = [](const metis_arc& arc) { return XXH3_64bits(arc.data(), sizeof arc); };
    std::uint64_t balance = 0;
    for (std::size_t i = 0; i < graph.sources.size(); ++i)
        balance += hash(metis_arc_at(graph, i)) - hash(reverse_of(metis_arc_at(graph, i)));
    if (balance == 0) return std::nullopt;

    std::vector<metis_arc> arcs(graph.sources.size());
    for (std::size_t i = 0; i < arcs.size(); ++i)
        arcs[i] = metis_arc_at(graph, i);
    std::ranges::sort(arcs);
    const auto copies_of = [&](const metis_arc& arc) { return std::ranges::equal_range(arcs, arc).size(); };
    return *std::ranges::find_if(
        arcs, [&](const metis_arc& arc) { return copies_of(arc) > copies_of(reverse_of(arc)); });
}

} // namespace

graph_file read_metis(line_reader& lines) {
    const metis_header header = read_metis_header(lines);
    graph_file graph;
    graph.vertices = header.vertices;
    graph.ids = counted_ids(header.vertices);
    graph.lists_both_ways = true;
    if (lines.ranks().rank() > 0) return graph; // a line does not tell its vertex

    std::vector<std::size_t> vertex_lines;
    while (vertex_lines.size() < header.vertices) {
        if (!lines.next())
            lines.where().fail("the file ends after {} of the {} vertices that its header declares",
                               vertex_lines.size(), header.vertices);
        if (lines.is_comment()) continue;
        read_metis_vertex(lines.words(), static_cast<std::uint32_t>(vertex_lines.size()), header, graph);
        vertex_lines.push_back(lines.where().line);
    }
    if (lines.next_data())
        lines.where().fail(
            "there are more vertices than the {} declared; in METIS a blank line is a vertex too",
            header.vertices);

    check_metis_edge_count(graph, header);
    if (const std::optional<metis_arc> arc = find_unmatched_arc(graph)) {
        const auto [vertex, neighbour, weight] = *arc;
        place{header.where.file, vertex_lines[vertex]}.fail(
            "vertex {} lists {}, but line {} does not list it back{}; METIS lists each edge at both its ends",
            vertex + 1, neighbour + 1, vertex_lines[neighbour],
            header.has_edge_weights ? " with the same weight" : "");
    }
    return graph;
}

} // namespace vex::detail
