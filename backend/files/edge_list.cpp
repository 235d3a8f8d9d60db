// A row for each edge, as SNAP, KONECT and spreadsheets write them.
#include "files/edge_reader.hpp"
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

/// The first words of the next line if it is a comment that begins with "%". The line is put back.
std::vector<std::string> konect_words(line_reader& lines) {
    if (!lines.next_filled()) return {};
    std::string_view rest = trimmed(lines.line());
    lines.put_back();
    if (!rest.starts_with('%')) return {};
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
    lines.next();
    const std::vector<std::string> sizes = konect_words(lines);
    const bool has_sizes = sizes.size() == 3 && std::ranges::all_of(sizes, is_all_digits);
    return {first[0], has_sizes ? number_in<std::uint64_t>(sizes[0]).value_or(UINT64_MAX) : 0};
}

/// Returns the weights. Inlining all that a row goes through is a quarter faster. Rare steps are
/// marked `noinline`, or this would double the time to compile the readers.
template <class Preview, class AddEdge>
[[gnu::flatten]] std::vector<double> read_edge_rows(edge_reader& reader, const Preview& preview,
                                                    const AddEdge& add_edge) {
    std::vector<double> weights;
    while (reader.next()) {
        if (!reader.is_in_share()) {
            preview();
            continue;
        }
        add_edge();
        if (reader.has_weights()) push_back_huge(weights, reader.weight());
    }
    return weights;
}

graph_file read_one_sided(edge_reader& reader, const read_options& options, place file) {
    id_collector ids(options, file, reader.ranks());
    std::vector<double> weights = read_edge_rows(
        reader, [&] { ids.expect_like(reader.source(), reader.target(), reader.where()); },
        [&] { ids.add_edge(reader.source(), reader.target(), reader.where()); });
    graph_file graph = std::move(ids).finish().graph;
    graph.weights = std::move(weights);
    return graph;
}

/// Each side of a bipartite graph counts its vertices from 1.
graph_file read_two_sided(edge_reader& reader, const read_options& options, place file) {
    id_collector left_ids(options, file, reader.ranks());
    id_collector right_ids(options, file, reader.ranks());
    graph_file graph;
    const auto preview = [&] {
        left_ids.expect_like(reader.source(), reader.source(), reader.where());
        right_ids.expect_like(reader.target(), reader.target(), reader.where());
    };
    graph.weights = read_edge_rows(reader, preview, [&] {
        left_ids.add_vertex(reader.source(), reader.where());
        right_ids.add_vertex(reader.target(), reader.where());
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

graph_file read_edge_list(line_reader& lines, const read_options& options, list_origin origin) {
    const place file{lines.where().file};
    const konect_header konect = read_konect_header(lines);
    edge_reader reader(lines, options);

    graph_file graph =
        konect.kind == "bip" ? read_two_sided(reader, options, file) : read_one_sided(reader, options, file);
    if (reader.lacks_weight_attribute(options)) graph.weights = std::vector<double>();
    graph.is_undirected = konect.kind == "sym" || konect.kind == "bip" || reader.is_undirected();

    if (const std::size_t edges = lines.ranks().sum(graph.sources.size()); edges < konect.edges)
        lines.where().fail("the file ends after {} of the {} edges that its header declares", edges,
                           konect.edges);
    if (origin == list_origin::unknown && konect.kind.empty()) reader.refuse_matrix(graph);
    reader.confirm_first_row(graph, origin);
    return graph;
}

} // namespace vex::detail
