#pragma once

#include <vexil/detail/type_info.hpp>

#include <string>

namespace vex::detail {

inline bool is_writable_pointer(const type_info& type) {
    return type.kind == type_kind::pointer && type.name.find("const") == std::string::npos;
}

} // namespace vex::detail
