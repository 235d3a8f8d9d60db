// The little that the generator needs to read in device code.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace vex::detail {

/// Words, strings, line ends and single marks; no blanks or comments.
std::vector<std::string_view> tokens_of(std::string_view text);

bool is_identifier(std::string_view token);

std::vector<std::string_view> lines_of(std::string_view text);

/// What lies between a line's first and last double quotes.
std::string_view quoted_part(std::string_view line);

/// A `#line` directive, with its line end. A comment there says where in the user's source the text was
/// declared.
std::string line_marker(std::size_t line, std::string_view file, std::string_view declared_at = {});

/// The text without those comments, so that moving a function within its file compiles nothing.
std::string without_declarations(std::string_view text);

/// What a `#line` directive's comment says, if it has one.
std::string_view declared_at(std::string_view marker);

/// The names that a compiler's options define, each with a line that would define it likewise.
std::map<std::string, std::string> macros_in_options(std::string_view options);

/// A line for the preprocessor that bears on which macros are defined.
struct directive {
    std::string_view keyword; ///< as `define` or `endif`
    std::string macro;        ///< the one that it defines or undefines, if any
    std::string text;         ///< with its line end
};

std::vector<directive> directives_of(std::string_view text);

/// The macros that the text defines or undefines.
std::set<std::string> macros_changed_by(std::string_view text);

struct identifiers {
    std::set<std::string> used;      ///< all of them, outside comments and strings
    std::set<std::string> declared;  ///< functions, types, variables and enumerators at file scope
    std::set<std::string> functions; ///< those of the declared that are functions, and no templates
    std::set<std::string> macros;
};

identifiers scan_identifiers(std::string_view text);

/// The kernels that OpenCL C declares, each with whether it may reach a barrier.
std::map<std::string, bool> kernels_in(std::string_view text);

} // namespace vex::detail
