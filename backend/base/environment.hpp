// Settings from environment variables. A variable that is empty counts as unset.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace vex::detail {

std::optional<std::string> environment_text(const char* name);

/// Throws if the variable is set to anything but a whole number.
std::optional<std::size_t> environment_number(const char* name);

} // namespace vex::detail
