// LDBC Graphalytics: NAME.v lists the vertices, NAME.e the edges, and NAME.properties, if it is there, says
// whether they are directed.
#include "files/edge_reader.hpp"
#include "files/formats.hpp"
#include "files/id_collector.hpp"

#include <unistd.h>

namespace vex::detail {
namespace {

bool is_present(const std::string& path) {
    return access(path.c_str(), F_OK) == 0;
}

/// The file beside `path` that has the other extension, compressed or not.
std::string graphalytics_partner(const std::string& path, const file_name& name) {
    const std::string wanted = name.extension == ".v" ? ".e" : ".v";
    const std::string capital = name.extension == ".v" ? ".E" : ".V";
    for (const std::string& extension : {wanted, capital})
        for (const char* compression : {"", ".gz", ".GZ"})
            if (std::string other = formatted("{}{}{}", name.without_extension, extension, compression);
                is_present(other))
                return other;
    place{path}.fail("a Graphalytics graph also needs {}{}, which is missing{}", name.without_extension,
                     wanted, wanted == ".v" ? ". To read the edges alone, give --format edge-list" : "");
}

bool is_declared_undirected(const std::string& properties) {
    if (!is_present(properties)) return false;
    for (line_reader lines(properties, {}); lines.next_data();) {
        std::string setting = lower_case(lines.line());
        std::erase_if(setting, is_blank);
        if (setting.ends_with(".directed=false")) return true;
    }
    return false;
}

/// Edges do not remember their lines, so an error reads the file again.
[[noreturn]] void fail_at_unlisted(const std::string& edge_path, std::size_t edge,
                                   const read_options& options, const std::string& id,
                                   const std::string& vertex_path) {
    line_reader lines(edge_path, {});
    edge_reader reader(lines, options);
    for (std::size_t passed = 0; passed <= edge; ++passed)
        reader.next();
    reader.where().fail("the vertex {} is not in {}", excerpt(id), vertex_path);
}

} // namespace

graph_file read_graphalytics(const std::string& path, const read_options& options, rank_group& ranks) {
    const file_name name(path);
    if (name.extension != ".v" && name.extension != ".e")
        place{file_label(path)}.fail("a Graphalytics graph is a pair of files, NAME.v and NAME.e. For a line "
                                     "of neighbours per vertex, give --format adjacency-list");
    if (!is_present(path)) place{path}.fail("cannot open it: No such file or directory");
    const std::string partner = graphalytics_partner(path, name);
    const std::string& vertex_path = name.extension == ".v" ? path : partner;
    const std::string& edge_path = name.extension == ".e" ? path : partner;

    id_collector ids(options, {vertex_path}, ranks);
    line_reader vertex_lines(vertex_path, {});
    while (vertex_lines.next_data()) {
        word_reader words = vertex_lines.words();
        ids.add_vertex(words.word("vertex"), vertex_lines.where());
        words.expect_end();
    }

    require_same_size(vertex_path, ranks);

    line_reader edge_lines(edge_path, options.progress, ranks);
    std::vector<double> weights;
    for (edge_reader reader(edge_lines, options); reader.next();) {
        ids.expect_like(reader.source(), reader.target(), reader.where());
        if (!reader.is_in_share()) continue;
        ids.add_edge(reader.source(), reader.target(), reader.where());
        if (reader.has_weights()) push_back_huge(weights, reader.weight());
    }

    auto [graph, listed] = std::move(ids).finish();
    std::vector<bool> is_listed(graph.vertices);
    for (const std::uint32_t vertex : listed)
        is_listed[vertex] = true;
    const std::size_t earlier = ranks.offsets(graph.sources.size())[ranks.rank()];
    for (std::size_t edge = 0; edge < graph.sources.size(); ++edge)
        for (const std::uint32_t end : {graph.sources[edge], graph.targets[edge]})
            if (!is_listed[end])
                fail_at_unlisted(edge_path, earlier + edge, options, graph.ids[end], vertex_path);

    graph.weights = std::move(weights);
    graph.is_undirected = is_declared_undirected(name.without_extension + ".properties");
    return std::move(graph);
}

} // namespace vex::detail
