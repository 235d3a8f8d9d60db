// Says what is wrong with a GPU or a call. It needs neither a GPU nor the driver.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>

#include <string>
#include <vector>

namespace vex::detail::cuda {

/// Versions are 1000 * major + 10 * minor, as the driver gives its own.
struct compiler_traits {
    int version;
    std::vector<int> architectures; ///< ascending compute capabilities
};

/// Why the GPU cannot run what that NVRTC compiles; empty if it can.
std::string obstacle_to(const device_traits& device, int driver_version, const compiler_traits& compiler);

/// Throws a backend::error, or out_of_memory, for a CUresult with that name and meaning.
[[noreturn]] void throw_failure(const char* call, int status, const char* name, const char* meaning);

} // namespace vex::detail::cuda
