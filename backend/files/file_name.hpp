#pragma once

#include "files/words.hpp"

#include <string>
#include <string_view>

namespace vex::detail {

/// The parts of a path that tell a format. None includes a final ".gz".
struct file_name {
    std::string name;              ///< without the folder, in lower case
    std::string extension;         ///< with its dot, in lower case; or empty
    std::string without_extension; ///< with the folder, as it was given

    explicit file_name(std::string_view path) {
        if (lower_case(path).ends_with(".gz")) path.remove_suffix(3);
        name = lower_case(path.substr(path.rfind('/') + 1));
        if (const std::size_t dot = name.rfind('.'); dot != std::string::npos) extension = name.substr(dot);
        without_extension = path.substr(0, path.size() - extension.size());
    }
};

} // namespace vex::detail
