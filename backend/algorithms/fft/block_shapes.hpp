// Gives a block's threads, registers and shared memory to the stages of a Fourier transform.
#pragma once

#include "algorithms/fft/stages.hpp"

namespace vex::detail {

// Each completes a kernel that has its stages.
void shape_fft_tile(fft_kernel& kernel, const pass_form& form, const fft_limits& limits);
void shape_fft_chunk(fft_kernel& kernel, const fft_limits& limits);

} // namespace vex::detail
