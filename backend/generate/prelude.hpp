// The parts of the prelude that a program gets only if it uses them, so that others compile no more slowly.
#pragma once

#include <string>
#include <string_view>

namespace vex::detail {

/// Adds to the prelude in `program` whatever the text after it uses. Without a prelude, nothing changes.
std::string complete_prelude(const std::string& program, std::string_view options = {});

/// Whether the name is that of one of OpenCL C's functions that both dialects have.
bool is_builtin_name(std::string_view name);

} // namespace vex::detail
