// Calls that reach every form of the kernels that walk over graphs, on a mock machine.
#pragma once

#include "graph/algorithms/local_moves.hpp"
#include "graph/row_kernels.hpp"
#include "support/graphs.hpp"
#include "support/mock_driver.hpp"

namespace test {

inline void use_graph(const vex::command_queue& queue, mock_machine& machine) {
    const vex::graph<double> g = path_graph(1000).on({queue});
    vex::rmat_edges({queue}, 4);
    vex::vertex_subset(g, {0}).flags();
    vex::vector<double> distances({queue}, g.vertices());
    vex::relax({g, {0}}, 1.0, distances);

    // The first few frontiers look huge, so the search pulls.
    machine.read_byte = [reads = 0]() mutable { return ++reads < 5 ? 1 : 0; };
    vex::bfs(g, 0);
}

/// These kernels differ only between tiles and chunks. They need a graph that counts its edges as above 0.
inline void use_graph_analyses(const vex::command_queue& queue, mock_machine& machine) {
    constexpr int size = 100;
    machine.reads_counts = true;
    machine.read_byte = [] { return size; };
    const vex::graph<> directed = random_graph(size, size).on({queue}, {.simple = true});
    const vex::graph<> undirected =
        random_graph(size, size).on({queue}, {.undirected = true, .simple = true});

    // The first few reads find vertices to peel.
    machine.read_byte = [reads = 0]() mutable { return ++reads < 10 ? size : 0; };
    vex::core_numbers(undirected);
    machine.reads_counts = false;

    vex::vector<double> distances({queue}, size);
    vex::relax({directed, {0}}, 1.0, distances);
    vex::betweenness(directed);
    const vex::vector<std::uint64_t> words({queue}, size);
    vex::detail::move_vertices({words, words, words}, 1);
    if (vex::detail::is_on_one_cpu(directed)) {
        vex::wcc(directed);
        vex::scc(directed);
    }
}

} // namespace test
