// The reader of each format. None reserves memory on the word of a header: arrays grow with what is read.
#pragma once

#include "files/edge_reader.hpp"
#include "files/line_reader.hpp"

#include <vexil/graph/file.hpp>

#include <new>
#include <string>
#include <string_view>

namespace vex::detail {

/// The parts of a path that tell a format. None includes a final ".gz".
struct file_name {
    std::string name;              ///< without the folder, in lower case
    std::string extension;         ///< with its dot, in lower case; or empty
    std::string without_extension; ///< with the folder, as it was given

    explicit file_name(std::string_view path) {
        if (lower_case(path).ends_with(".gz")) path.remove_suffix(3);
        name = lower_case(path.substr(path.rfind('/') + 1));
        if (const std::size_t dot = name.rfind('.'); dot != std::string::npos) extension = name.substr(dot);
        without_extension = path.substr(0, path.size() - extension.size());
    }
};

graph_file read_edge_list(line_reader& lines, const read_options& options, list_origin origin);
graph_file read_adjacency_list(line_reader& lines, const read_options& options);
graph_file read_matrix_market(line_reader& lines);
graph_file read_metis(line_reader& lines);
graph_file read_dimacs(line_reader& lines);

/// `path` names either file of the pair.
graph_file read_graphalytics(const std::string& path, const read_options& options, rank_group& ranks);

/// Each rank gets the edges of a stretch of the file, and all of the ids.
graph_file read_graph_share(const std::string& path, const read_options& options, rank_group& ranks);

/// Calls `read_line()` for each line of this rank's share that `next_line()` finds. A header has declared how
/// many `things` they are.
template <class NextLine, class ReadLine>
void read_declared(line_reader& lines, std::uint64_t declared, const char* things, const NextLine& next_line,
                   const ReadLine& read_line) {
    const auto refuse_more = [&](place where) {
        where.fail("there are more {} than the {} declared", things, declared);
    };
    std::uint64_t done = 0;
    for (; next_line(); ++done) {
        if (done == declared) refuse_more(lines.where());
        read_line();
    }
    done = lines.ranks().sum(done);
    if (done > declared) refuse_more({lines.where().file});
    if (done < declared)
        lines.where().fail("the file ends after {} of the {} {} that its header declares", done, declared,
                           things);
}

/// Looks at the first line that is not blank, and puts it back.
bool has_matrix_market_banner(line_reader& lines);

/// Returns `read()`, and blames the file if memory runs out.
template <class Read>
auto read_within_memory(const std::string& path, const Read& read) {
    try {
        return read();
    } catch (const std::bad_alloc&) {
        place{file_label(path)}.fail("there is not enough memory to read it");
    }
}

} // namespace vex::detail
