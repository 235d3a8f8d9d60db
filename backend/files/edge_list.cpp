// A row for each edge, as SNAP, KONECT and spreadsheets write them.
#include "files/edge_table.hpp"
#include "files/formats.hpp"
#include "files/id_collector.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// KONECT's files open with "% sym|asym|bip WEIGHTS", and perhaps "% EDGES VERTICES VERTICES".
struct konect_header {
    std::string kind; ///< empty in any other file
    std::uint64_t edges = 0;
};

/// The words of the next line if it is a short comment that begins with "%". Other data is put back.
std::vector<std::string> konect_words(line_reader& lines) {
    if (!lines.next_filled()) return {};
    std::string_view rest = trimmed(lines.line());
    if (!rest.starts_with('%')) {
        lines.put_back();
        return {};
    }
    rest.remove_prefix(1);
    std::vector<std::string> words;
    while (!rest.empty() && words.size() <= 3)
        words.push_back(lower_case(take_word(rest)));
    return words;
}

konect_header read_konect_header(line_reader& lines) {
    const std::vector<std::string> first = konect_words(lines);
    if (first.empty() || first.size() > 2 || (first[0] != "sym" && first[0] != "asym" && first[0] != "bip"))
        return {};
    const std::vector<std::string> sizes = konect_words(lines);
    const bool has_sizes = sizes.size() == 3 && std::ranges::all_of(sizes, is_all_digits);
    return {first[0], has_sizes ? number_in<std::uint64_t>(sizes[0]).value_or(UINT64_MAX) : 0};
}

/// Returns the weights. Inlining all that a row goes through is a quarter faster. Rare steps are
/// marked `noinline`, or this would double the time to compile the readers.
template <class Preview, class AddEdge>
[[gnu::flatten]] std::vector<double> read_edge_rows(edge_table& table, const Preview& preview,
                                                    const AddEdge& add_edge) {
    std::vector<double> weights;
    while (table.next()) {
        if (!table.is_in_share()) {
            preview();
            continue;
        }
        add_edge();
        if (table.has_weights()) push_back_huge(weights, table.weight());
    }
    return weights;
}

graph_file read_one_sided(edge_table& table, const read_options& options, place file) {
    id_collector ids(options, file, table.ranks());
    std::vector<double> weights = read_edge_rows(
        table, [&] { ids.expect_like(table.source(), table.target(), table.where()); },
        [&] { ids.add_edge(table.source(), table.target(), table.where()); });
    graph_file graph = std::move(ids).finish().graph;
    graph.weights = std::move(weights);
    return graph;
}

/// Each side of a bipartite graph counts its vertices from 1.
graph_file read_two_sided(edge_table& table, const read_options& options, place file) {
    id_collector left_ids(options, file, table.ranks());
    id_collector right_ids(options, file, table.ranks());
    graph_file graph;
    const auto preview = [&] {
        left_ids.expect_like(table.source(), table.source(), table.where());
        right_ids.expect_like(table.target(), table.target(), table.where());
    };
    graph.weights = read_edge_rows(table, preview, [&] {
        left_ids.add_vertex(table.source(), table.where());
        right_ids.add_vertex(table.target(), table.where());
    });

    numbered_graph left = std::move(left_ids).finish();
    numbered_graph right = std::move(right_ids).finish();
    graph.ids = two_sided_ids(left.graph.ids, right.graph.ids);
    graph.vertices = graph.ids.size();
    require_vertex_count(graph.vertices, file);
    graph.sources = std::move(left.listed);
    graph.targets = std::move(right.listed);
    for (std::uint32_t& target : graph.targets)
        target += static_cast<std::uint32_t>(left.graph.vertices);
    return graph;
}

} // namespace

graph_file read_edge_list(line_reader& lines, const read_options& options, unmarked_header header) {
    const place file{lines.where().file};
    const konect_header konect = read_konect_header(lines);
    edge_table table(lines, options);

    graph_file graph =
        konect.kind == "bip" ? read_two_sided(table, options, file) : read_one_sided(table, options, file);
    graph.is_undirected = konect.kind == "sym" || konect.kind == "bip" || table.is_undirected();

    if (const std::size_t edges = lines.ranks().sum(graph.sources.size()); edges < konect.edges)
        lines.where().fail("the file ends after ", edges, " of the ", konect.edges,
                           " edges that its header declares");
    table.confirm_first_row(graph, header);
    return graph;
}

} // namespace vex::detail
