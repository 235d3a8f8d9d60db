// How device code turns a value of one type into another.
#pragma once

#include "generate/expression_writer.hpp"

#include <string>

namespace vex::detail {

struct typed_text {
    std::string text;
    const type_info& type;
};

/// An implicit conversion is spelled only where the language would not make it.
enum class conversion { implicit, cast };

std::string spell_conversion(user_names& names, const typed_text& value, const type_info& wanted,
                             conversion kind);

} // namespace vex::detail
