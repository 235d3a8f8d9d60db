// The system's C++ compiler, run as a child process, without a shell and without files of ours on any disk.
#pragma once

#include "base/file_handle.hpp"

#include <string>
#include <string_view>

namespace vex::detail::cpu {

/// A file that is only in memory.
file_handle memory_file(std::string_view bytes = {});

class compiler {
public:
    /// Asks $VEXIL_CPU_COMPILER, or else `c++`, about itself and the processor.
    compiler();

    /// Why it cannot be used; empty if it can.
    const std::string& obstacle() const { return obstacle_; }

    /// Changes whenever the code that it makes might: with its version, and with the processor's features.
    const std::string& description() const { return description_; }

    /// Returns a shared library. Throws a build_error whose message is the compiler's log.
    std::string compile(const std::string& text, const std::string& options) const;

private:
    std::string command_;
    std::string obstacle_;
    std::string description_;
    std::string options_;
};

} // namespace vex::detail::cpu
