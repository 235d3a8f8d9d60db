#pragma once

#include "base/text.hpp"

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

    template <class... Values>
    [[noreturn, gnu::cold, gnu::noinline]] void fail(format_of<Values...> cause,
                                                     const Values&... values) const {
        throw error(formatted("{}{}: {}", file, line == 0 ? "" : formatted(":{}", line),
                              formatted<Values...>(cause, values...)));
    }
};

} // namespace vex::detail
