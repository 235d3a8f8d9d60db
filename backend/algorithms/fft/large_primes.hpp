// Transforms whose length has a prime that no block can take. Bluestein's method makes each a filter of a
// length that is free, between two products with a chirp, which the filter's first and last passes take in.
#pragma once

#include "algorithms/fft/fft_engine.hpp"

namespace vex::detail {

/// As run_fft, for one transformed axis and no filter.
void run_chirped_fft(const backend::command_queue& queue, const fft_problem& problem, const fft_types& types,
                     const fft_ends& ends);

} // namespace vex::detail
