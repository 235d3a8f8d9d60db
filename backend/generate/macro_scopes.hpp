// Keeps each macro to the text that it is meant for. Those of the options and of the program header reach
// users' text but not ours, and those of a function end with it.
#pragma once

#include <vexil/compiled/describe/function_info.hpp>

#include <string>
#include <string_view>

namespace vex::detail {

/// Starts the program header. All that comes before it is the prelude.
inline constexpr std::string_view header_mark = "#line 1 \"program header\"\n";

/// Starts a scope of ours that lasts to the end of the program.
inline constexpr std::string_view last_macro_scope = "// Scope: Vexil's, to the end\n";

/// Marks `text` as a scope, in comments that enforce_macro_scopes reads.
std::string macro_scope(author whose, std::string_view text);

/// Surrounds each scope with the directives that it needs, which are none unless names clash.
std::string enforce_macro_scopes(std::string_view program, std::string_view options);

} // namespace vex::detail
