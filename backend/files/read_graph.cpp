// Chooses the reader. A file that neither its name nor a banner identifies is refused, since one format's
// lines often pass for another's.
#include "files/formats.hpp"

#include <algorithm>
#include <initializer_list>

namespace vex::detail {
namespace {

bool has_extension(const file_name& file, std::initializer_list<std::string_view> extensions) {
    return std::ranges::find(extensions, file.extension) != extensions.end();
}

/// These hold nothing but edges and comments.
bool is_bare_edge_list(const file_name& file) {
    return has_extension(file, {".el", ".wel", ".edges", ".edgelist", ".ncol", ".konect"});
}

std::optional<graph_format> format_by_name(const file_name& file) {
    if (is_bare_edge_list(file) || has_extension(file, {".txt", ".csv", ".tsv"}))
        return graph_format::edge_list;
    if (has_extension(file, {".mtx", ".mm"})) return graph_format::matrix_market;
    if (has_extension(file, {".graph", ".metis"})) return graph_format::metis;
    if (has_extension(file, {".gr", ".dimacs", ".col", ".clq", ".max"})) return graph_format::dimacs;
    if (has_extension(file, {".v", ".e"})) return graph_format::graphalytics;
    if (file.extension == ".adjlist" || file.name.ends_with("-input")) return graph_format::adjacency_list;
    if (file.name.starts_with("out.")) return graph_format::edge_list; // KONECT
    return std::nullopt;
}

graph_file read_any_graph(const std::string& path, const read_options& options, rank_group& ranks) {
    if (ranks.size() > 1 && (path == "-" || may_stall(path)))
        place{file_label(path)}.fail("several ranks need a file that each can open; save the graph in one");
    const file_name file(path);
    std::optional<graph_format> format = options.format ? options.format : format_by_name(file);
    if (format == graph_format::graphalytics) return read_graphalytics(path, options, ranks);

    line_reader lines(path, options.progress, ranks);
    const place whole_file = lines.where();
    if (!options.format && has_matrix_market_banner(lines)) format = graph_format::matrix_market;
    if (!format)
        whole_file.fail("the name does not tell the format. Give --format, with one of edge-list, "
                        "adjacency-list, graphalytics, matrix-market, metis and dimacs");

    if (format == graph_format::edge_list)
        return read_edge_list(lines, options,
                              is_bare_edge_list(file) ? list_origin::bare_edges : list_origin::unknown);

    if (!options.weight.empty() && options.weight != "none")
        whole_file.fail("--weight picks a column, but this is not an edge list");
    if (!options.from.empty() || !options.to.empty() || options.comments == false)
        whole_file.fail("--from, --to and --comments no are for edge lists, but this is not one");
    return format == graph_format::adjacency_list  ? read_adjacency_list(lines, options)
           : format == graph_format::matrix_market ? read_matrix_market(lines)
           : format == graph_format::metis         ? read_metis(lines)
                                                   : read_dimacs(lines);
}

} // namespace

graph_file read_graph_share(const std::string& path, const read_options& options, rank_group& ranks) {
    graph_file graph;
    ranks.alone(
        [&] { graph = read_within_memory(path, [&] { return read_any_graph(path, options, ranks); }); });
    if (options.weight == "none" || !options.needs_weights) graph.weights = std::vector<double>();
    return graph;
}

} // namespace vex::detail

vex::graph_file vex::read_graph(const std::string& path, const read_options& options) {
    return detail::read_graph_share(path, options, detail::rank_group::lone());
}
