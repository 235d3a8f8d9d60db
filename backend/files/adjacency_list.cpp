// A line for each vertex: its id, and then those of its out-neighbours.
#include "files/formats.hpp"
#include "files/id_collector.hpp"

namespace vex::detail {

graph_file read_adjacency_list(line_reader& lines, const read_options& options) {
    id_collector ids(options, {lines.where().file}, lines.ranks());
    if (lines.next_data()) {
        word_reader words = lines.words();
        const std::string_view vertex = words.word("vertex");
        ids.expect_like(vertex, words.at_end() ? vertex : words.word("neighbour"), lines.where());
        lines.put_back();
    }

    lines.keep_share();
    while (lines.next_data()) {
        word_reader words = lines.words();
        const std::string_view vertex = words.word("vertex");
        if (words.at_end()) ids.add_vertex(vertex, lines.where());
        while (!words.at_end())
            ids.add_edge(vertex, words.word("neighbour"), lines.where());
    }
    return std::move(ids).finish().graph;
}

} // namespace vex::detail
