// The files of backend/kernels, which the build embeds.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>

#include <set>
#include <span>
#include <string>
#include <string_view>

namespace vex::detail {

struct kernel_file {
    std::string_view path; ///< below backend/kernels
    std::string_view text;
};

std::span<const kernel_file> kernel_files();
const kernel_file& kernel_file_at(std::string_view path);

/// The text that gives a dialect OpenCL C's commonest types and built-ins. prelude.hpp adds the others.
std::string prelude(dialect language);

/// Where a file has a twin NAME.nvidia.cl, that twin is the one for devices that take PTX.
enum class file_variant { portable, nvidia };

/// Pastes files together, each once, resolving their includes and writing `#line`.
class includer {
public:
    explicit includer(file_variant variant) : variant_(variant) {}
    std::string include(std::string_view path);

private:
    file_variant variant_;
    std::set<std::string_view> included_;
};

} // namespace vex::detail
