// Calls that reach every kernel file of the Fourier transforms.
#pragma once

#include "support/devices.hpp"

#include <vexil/fft.hpp>

namespace test {

inline void use_fft(const vex::command_queue& queue) {
    vex::multi_array<float, 2> reals({queue}, {4, 8});
    reals = vex::irfft(vex::rfft(reals) * 2.0f);
}

} // namespace test
