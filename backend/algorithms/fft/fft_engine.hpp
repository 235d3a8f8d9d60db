// Runs a Fourier transform on one device, with expressions at both ends.
#pragma once

#include "algorithms/fft/problem.hpp"
#include "terms/operand.hpp"

#include <optional>

namespace vex::detail {

struct fft_types {
    explicit fft_types(const type_ref& part);

    /// For `weigh` or `finish`: the transform's complex item, unchanged.
    term as_computed() const { return term(make_parameter(complex, 0)); }

    type_ref real;
    type_ref complex;
};

/// The terms are of one partition, as placed_part gives them. In `weigh` and `finish`, parameter 0 stands for
/// the transform's item.
struct fft_ends {
    term source;
    std::optional<term> weigh{}; ///< what a filter makes of the spectrum
    term finish;                 ///< what is stored
    term target;

    /// The target is a vector of pairs that `weigh` and `finish` do not read, so it can hold the items
    /// between the passes.
    bool can_work_in_target = false;
    bool source_reads_target = false; ///< then only at its own index
};

void run_fft(const backend::command_queue& queue, const fft_problem& problem, const fft_types& types,
             const fft_ends& ends);

/// The function with the argument for its parameter 0.
term applied_to(const term& function, const term& argument);

/// Throws if the type is double, and the device has none.
void require_precision(const char* operation, const backend::command_queue& queue, const type_info& real);

} // namespace vex::detail
