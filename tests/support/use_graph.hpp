// Calls that reach every form of the kernels that walk over graphs, on a mock machine.
#pragma once

#include "support/graphs.hpp"
#include "support/mock_driver.hpp"

namespace test {

inline void use_graph(const vex::command_queue& queue, mock_machine& machine) {
    const vex::graph<double> g = path_graph(1000).on({queue});
    vex::vector<double> distances({queue}, g.vertices());
    vex::relax({g, {0}}, 1.0, distances);

    // Frontiers look huge until a pull has been compiled.
    const auto compile = machine.compile;
    machine.compile = [&](const std::string& text, const std::string& options) {
        if (text.find("thread/pull_level.cl") != std::string::npos) machine.read_byte = 0;
        return compile(text, options);
    };
    machine.read_byte = 1;
    vex::bfs(g, 0);
    machine.compile = compile;
}

} // namespace test
