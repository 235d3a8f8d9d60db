// Vexil on the host's cores, natively and through OpenCL, beside hand-written loops and the strongest
// libraries.
#include "harness/program.hpp"
#include "libraries/libraries.hpp"

#include <vexil/context.hpp>

#include <chrono>
#include <iostream>
#include <optional>
#include <string>

namespace {

/// Until the last library's idle threads have stopped spinning, the next one lacks their cores.
constexpr std::chrono::milliseconds warm_up{20};

std::optional<bench::lineup> line_up() {
    const vex::Context native(vex::backend::cpu(), vex::Filter::Count(1));
    const vex::Context opencl(vex::backend::opencl(), vex::Filter::CPU && vex::Filter::Count(1));
    if (opencl.empty()) {
        std::cerr << "No OpenCL device is a CPU. PoCL provides one (Debian: pocl-opencl-icd).\n";
        return std::nullopt;
    }
    const vex::device device = native.device(0);
    return bench::lineup{device.name() + ", " + std::to_string(device.multiprocessor_count()) + " threads",
                         {bench::vexil_library("Vexil CPU", native.queue(0)),
                          bench::vexil_library("Vexil OpenCL", opencl.queue(0)), bench::openmp_library(),
                          bench::vector_loop_library(), bench::parallel_std_library(),
                          bench::parallel_stable_sort_library(), bench::vqsort_library(),
                          bench::ips4o_library(), bench::boost_compute_library(opencl.device(0).name()),
                          bench::eigen_library(), bench::networkit_library(), bench::igraph_library(),
                          bench::boost_graph_library(), bench::serial_library(), bench::lean_loop_library()},
                         warm_up};
}

} // namespace

int main(int argc, char** argv) {
    return bench::run({.summary = "Times Vexil on the CPU, beside its peers, and checks every result.",
                       .sizes = {10, 16, 20, 22, 10'000'019, 24, 26},
                       .line_up = line_up},
                      argc, argv);
}
