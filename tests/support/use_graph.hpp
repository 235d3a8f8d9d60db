// Calls that reach every form of the kernels that walk over graphs, on a mock machine.
#pragma once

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

} // namespace test
