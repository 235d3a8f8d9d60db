// The reader of each format. None reserves memory on the word of a header: arrays grow with what is read.
#pragma once

#include "files/edge_table.hpp"
#include "files/line_reader.hpp"

#include <vexil/graph/file.hpp>

#include <new>
#include <string>

namespace vex::detail {

graph_file read_edge_list(line_reader& lines, const read_options& options, unmarked_header header);
graph_file read_adjacency_list(line_reader& lines, const read_options& options);
graph_file read_matrix_market(line_reader& lines);
graph_file read_metis(line_reader& lines);
graph_file read_dimacs(line_reader& lines);

/// `path` names either file of the pair.
graph_file read_graphalytics(const std::string& path, const read_options& options);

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
