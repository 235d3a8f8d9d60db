// Compiles CUDA text. It needs neither a GPU nor the driver.
#pragma once

#include "drivers/cuda/diagnosis.hpp"

#include <vexil/compiled/describe/device_traits.hpp>

#include <string>

namespace vex::detail::cuda {

struct compilation {
    std::string binary; ///< a cubin; or PTX, for a GPU that is newer than NVRTC
    std::string log;
    std::string signatures; ///< for each kernel, a line with its name and its number of parameters
};

/// Throws a build_error whose message is the log.
compilation compile(const std::string& text, const std::string& options, const device_traits& device);

compiler_traits installed_compiler();

/// The line of the signatures which says that a kernel itself waits for those ahead of it in its stream.
std::string awaiting_line(std::string_view kernel);

} // namespace vex::detail::cuda
