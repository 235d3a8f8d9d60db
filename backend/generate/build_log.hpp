// Reads a compiler's complaint.
#pragma once

#include <string>
#include <string_view>

namespace vex::detail {

/// The line of `text` at which the log reports its first error, and any advice, each after a line end. It may
/// find neither.
std::string explain_log(std::string_view text, const std::string& log);

} // namespace vex::detail
