#pragma once

#include "core/concat.hpp"

#include <vexil/error.hpp>

#include <cerrno>
#include <cstddef>
#include <string>
#include <string_view>
#include <system_error>

namespace vex::detail {

/// What messages call the file.
inline std::string file_label(const std::string& path) {
    return path == "-" ? "standard input" : path;
}

inline std::string last_system_error() {
    return std::generic_category().message(errno);
}

/// A line of a file, to blame for an error.
struct place {
    std::string_view file;
    std::size_t line = 0; ///< from 1; 0 is the file as a whole

    template <class... Pieces>
    [[noreturn, gnu::cold, gnu::noinline]] void fail(const Pieces&... cause) const {
        throw error(concat(file, line == 0 ? "" : concat(":", line), ": ", cause...));
    }
};

} // namespace vex::detail
