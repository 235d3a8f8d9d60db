// The tables that a transform's kernels read. Each is made once for a queue, and kept until newer ones push
// it out.
#pragma once

#include "algorithms/fft/stages.hpp"

#include <vexil/backend/device_vector.hpp>

#include <functional>

namespace vex::detail {

/// What `make` returned for this id. That runs at once, even while the queue is being recorded.
buffer kept_fft_table(const backend::command_queue& queue, const digest& id,
                      const std::function<buffer()>& make);

/// The stages' twiddles, and what else the kernel needs for its lines.
buffer line_table(const backend::command_queue& queue, const fft_kernel& kernel, std::size_t real_bytes);

/// The powers of a root of unity, by the low `bits` of the exponent and then by the rest. See turn_of, in
/// kernels/thread/fft_pass.cl.
buffer turn_table(const backend::command_queue& queue, std::size_t order, std::size_t bits,
                  std::size_t real_bytes);

/// Item k is chirp_at(k, length), and a 0 follows the last.
buffer chirp_table(const backend::command_queue& queue, std::size_t length, std::size_t real_bytes);

} // namespace vex::detail
