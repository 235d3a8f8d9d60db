// Vexil on the host's cores, beside Boost.Compute, TBB, vqsort, Eigen, three graph libraries and serial code.
#include "harness/program.hpp"
#include "libraries/libraries.hpp"

#include <vexil/context.hpp>

#include <iostream>
#include <optional>
#include <string>

namespace {

std::optional<bench::lineup> line_up() {
    const vex::Context cpu(vex::Filter::CPU && vex::Filter::Count(1));
    if (cpu.empty()) {
        std::cerr << "No OpenCL device is a CPU. PoCL provides one (Debian: pocl-opencl-icd).\n";
        return std::nullopt;
    }
    const vex::device device = cpu.device(0);
    return bench::lineup{device.name() + ", " + std::to_string(device.multiprocessor_count()) + " threads",
                         {bench::vexil_library("Vexil", cpu.queue(0)), bench::parallel_std_library(),
                          bench::parallel_stable_sort_library(), bench::vqsort_library(),
                          bench::boost_compute_library(device.name()), bench::eigen_library(),
                          bench::networkit_library(), bench::igraph_library(), bench::boost_graph_library(),
                          bench::serial_library()}};
}

} // namespace

int main(int argc, char** argv) {
    return bench::run({.summary = "Times Vexil on the CPU, beside its peers, and checks every result.",
                       .sizes = {10, 16, 20, 22, 10'000'019, 24, 26},
                       .line_up = line_up},
                      argc, argv);
}
