// Files for the readers' tests, and a short notation for what is read from them.
#pragma once

#include "support/checks.hpp"
#include "support/process.hpp"

#include <vexil/graph/file.hpp>

#include <zlib.h>

#include <fstream>
#include <locale>
#include <sstream>
#include <string>

namespace test {

/// As in "a b c | a>b:0.5 b>c:2": the ids in order, then the edges, with "-" for ">" if they are undirected.
inline std::string outline(const vex::graph_file& graph) {
    std::ostringstream text;
    text.imbue(std::locale::classic());
    for (std::size_t vertex = 0; vertex < graph.vertices; ++vertex)
        text << graph.ids[vertex] << ' ';
    text << '|';
    for (std::size_t edge = 0; edge < graph.sources.size(); ++edge) {
        text << ' ' << graph.ids[graph.sources[edge]] << (graph.is_undirected ? '-' : '>')
             << graph.ids[graph.targets.at(edge)];
        if (!graph.weights.empty()) text << ':' << graph.weights.at(edge);
    }
    return text.str();
}

/// A fixture.
class sample_files {
public:
    std::string path_of(const std::string& name) const { return folder_.path() / name; }

    /// Returns the path.
    std::string write(const std::string& name, const std::string& bytes) const {
        std::ofstream(path_of(name), std::ios::binary) << bytes;
        return path_of(name);
    }

    std::string gzipped(const std::string& bytes) const {
        gzFile file = gzopen(path_of("packed").c_str(), "wb1");
        gzwrite(file, bytes.data(), static_cast<unsigned>(bytes.size()));
        gzclose(file);
        return (std::ostringstream() << std::ifstream(path_of("packed"), std::ios::binary).rdbuf()).str();
    }

    std::string read(const std::string& name, const std::string& bytes,
                     const vex::read_options& options = {}) const {
        return outline(vex::read_graph(write(name, bytes), options));
    }

    /// Reading throws an error that blames the line, or the whole file if that is 0.
    verdict refuses(const std::string& name, const std::string& bytes, int line, std::string_view cause,
                    const vex::read_options& options = {}) const {
        const std::string place = name + (line == 0 ? "" : ":" + std::to_string(line)) + ": ";
        return throws([&] { vex::read_graph(write(name, bytes), options); }, {place, cause});
    }

private:
    scratch_folder folder_;
};

} // namespace test
