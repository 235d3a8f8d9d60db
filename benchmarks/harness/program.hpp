// What the benchmark programs share: the command line, the loop over rows and the exit status.
#pragma once

#include "harness/contender.hpp"

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace bench {

/// A device, and the libraries that run on it. Vexil comes first.
struct lineup {
    std::string device;
    std::vector<library> libraries;
    std::chrono::milliseconds warm_up{}; ///< the untimed start of each turn
};

struct program {
    std::string summary;
    std::vector<std::size_t> sizes;                 ///< as --sizes takes them, and unless it gives others
    std::function<std::optional<lineup>()> line_up; ///< gives none if the machine lacks the device
};

/// Returns 0 if every result was right, 77 if there is no device, and another status on any failure.
int run(const program& benchmark, int argc, char** argv);

} // namespace bench
