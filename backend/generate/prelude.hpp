// The parts of the prelude that a program gets only if it uses them, so that others compile no more slowly.
#pragma once

#include <vexil/compiled/describe/device_traits.hpp>

#include <string>
#include <string_view>

namespace vex::detail {

/// Makes a program ready to compile: adds to its prelude, if it has one, whatever the text after that uses,
/// and keeps macros to their scopes. `library` is appended, and searched only for maths.
std::string complete_prelude(const std::string& program, std::string_view options = {},
                             std::string_view library = {});

/// The same for a user's own source, which first gets the prelude if the dialect cannot do without.
std::string complete_users_source(const std::string& source, dialect language, std::string_view options);

std::string_view after_prelude(std::string_view program);

/// Whether the name is that of one of OpenCL C's functions that every dialect has.
bool is_builtin_name(std::string_view name);

} // namespace vex::detail
