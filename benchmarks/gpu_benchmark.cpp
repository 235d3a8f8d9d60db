// Vexil on an NVIDIA GPU, through CUDA and through OpenCL, beside CUB, Thrust, cuSPARSE and plain CUDA.
#include "harness/program.hpp"
#include "libraries/libraries.hpp"

#include <vexil/context.hpp>
#include <vexil/error.hpp>

#include <iostream>
#include <optional>
#include <string>

namespace {

/// If there is none, says why.
std::optional<vex::command_queue> first_nvidia_gpu(const vex::backend::driver& driver,
                                                   const std::string& api) try {
    const vex::Context gpu(driver,
                           vex::Filter::GPU && vex::Filter::Vendor("NVIDIA") && vex::Filter::Count(1));
    vex::precondition(gpu, "it has no NVIDIA GPU");
    return gpu.queue(0);
} catch (const vex::error& failure) {
    std::cerr << api << " is left out: " << failure.what() << '\n';
    return std::nullopt;
}

std::optional<bench::lineup> line_up() {
    const auto cuda = first_nvidia_gpu(vex::backend::cuda(), "CUDA");
    if (!cuda) return std::nullopt;

    bench::lineup field{cuda->device().name(), {bench::vexil_library("Vexil CUDA", *cuda)}};
#ifdef VEXCL_BACKEND_OPENCL
    if (const auto opencl = first_nvidia_gpu(vex::backend::opencl(), "OpenCL"))
        field.libraries.push_back(bench::vexil_library("Vexil OpenCL", *opencl));
#endif
    field.libraries.push_back(bench::cub_library());
    field.libraries.push_back(bench::thrust_library());
    field.libraries.push_back(bench::cusparse_library());
    field.libraries.push_back(bench::repeatable_cusparse_library());
    field.libraries.push_back(bench::sliced_cusparse_library());
    field.libraries.push_back(bench::plain_cuda_library());
    return field;
}

} // namespace

int main(int argc, char** argv) {
    bench::keep_freed_host_memory();
    return bench::run({.summary = "Times Vexil on an NVIDIA GPU, beside its peers, and checks every result.",
                       .sizes = {10, 30'011, 16, 20, 1'500'007, 10'000'019, 24, 200'000'033, 28, 30},
                       .line_up = line_up},
                      argc, argv);
}
