// `vexil graph`.
#pragma once

#include <vexil/context.hpp>
#include <vexil/graph/file.hpp>

#include <optional>
#include <string>

namespace command {

enum class graph_task { info, bfs, sssp, pagerank, wcc, cdlp, lcc, triangles };

struct graph_request {
    graph_task task = graph_task::info;
    std::string path;
    vex::read_options reading;
    bool is_undirected = false;
    std::optional<std::string> source;
    std::optional<std::size_t> iterations;
};

void run_graph_task(const graph_request& request, const vex::Context& context);

} // namespace command
