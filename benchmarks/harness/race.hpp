// Times the libraries on one workload, side by side, and checks what they compute.
#pragma once

#include "harness/contender.hpp"
#include "harness/workloads.hpp"

#include <chrono>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace bench {

struct outcome {
    std::optional<double> microseconds{}; ///< the median; none if the library lacks this work, or threw
    std::string failure{};                ///< empty if all went well
    std::size_t scratch_bytes = 0;        ///< allocated by the first call, its outputs aside
    std::size_t warm_allocations = 0;     ///< made by all the later calls
};

/// One outcome per library. The libraries take `rounds` turns each, so that drift affects them alike. Each
/// turn begins with untimed calls, for at least `warm_up`.
std::vector<outcome> race(const std::vector<library>& libraries, const workload& work, int rounds,
                          std::chrono::milliseconds warm_up = {});

} // namespace bench
