// Runs the passes of a Fourier transform on one device, with expressions at both ends.
#pragma once

#include "algorithms/fft/passes.hpp"
#include "launch/bound_recipe.hpp"

#include <optional>

namespace vex::detail {

/// The terms are ready for a kernel. In `weigh` and `finish`, parameter 0 stands for the transform's item.
struct fft_ends {
    term source;
    std::optional<term> weigh; ///< what a filter makes of the spectrum
    term finish;               ///< what is stored
    term target;

    /// The target is a vector of complex numbers that `weigh` and `finish` do not read, so it can hold the items
    /// between the passes.
    bool can_work_in_target = false;
    bool source_reads_target = false; ///< then only at its own index
};

/// `where` gives the queue and the partition. `real` is the type of a number's parts.
void run_fft(const work_range& where, const fft_problem& problem, const type_ref& real, const fft_ends& ends);

} // namespace vex::detail
