// `vexil graph`.
#pragma once

#include <vexil/context.hpp>
#include <vexil/graph/file.hpp>

#include <optional>
#include <string>

namespace command {

enum class graph_task {
    info,
    bfs,
    sssp,
    pagerank,
    wcc,
    scc,
    kcore,
    betweenness,
    cdlp,
    louvain,
    lcc,
    triangles
};

struct graph_request {
    graph_task task = graph_task::info;
    std::string path;
    vex::read_options reading;
    bool is_undirected = false;
    bool is_weighted = false;
    bool wants_predecessors = false;
    std::optional<std::string> source;
    std::optional<std::size_t> iterations;
    std::optional<double> damping;
    std::optional<double> tolerance;
    std::optional<std::string> personalisation; ///< a path
    std::optional<std::size_t> samples;
    std::optional<std::size_t> seed;
    std::optional<double> resolution;
};

/// Throws a `usage_error` if the request has an option that its task would not use.
void refuse_unused_options(const graph_request& request);

void run_graph_task(const graph_request& request, const vex::Context& context);

} // namespace command
