// How much of a Fourier transform a block takes on. The figures are a table, and never a timing.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/compiled/base/digest.hpp>

#include <cstddef>

namespace vex::detail {

/// What depends on whether a kernel runs its stages once, or there and back, as a filter does.
struct fft_effort {
    unsigned largest_radix;
    unsigned thread_numbers = 0;  ///< that a thread of a tile holds, unless a butterfly has more
    unsigned spare_registers = 0; ///< that it needs beside them
    unsigned least_numbers = 0;   ///< short rows share a tile until it has so many
};

/// Lengths count complex numbers, so a row of reals may be twice as long. The last axis takes one pass up to
/// `longest_row`, and any other up to `longest_column`. A longer axis takes a pass for each factor of up to
/// `longest_column`. A prime without a butterfly counts about double, and if it then exceeds a row, the
/// transform goes to large_primes.hpp.
struct fft_limits {
    std::size_t longest_row;    ///< also the most that all of a tile's lines may have
    std::size_t longest_column; ///< that still leaves room for enough neighbours
    fft_effort one_way;
    fft_effort round_trip;

    unsigned usual_numbers = 0; ///< a tile takes more only to keep its columns wide
    unsigned column_bytes = 0;  ///< the width that is worth that
    unsigned whole_row_kib = 0; ///< beyond this, a number's two parts cross shared memory in turn
    unsigned prefetch_kib = 0;  ///< how far ahead to prefetch rows, per compute unit
    unsigned composed_span = 0; ///< from this span on, most twiddles are products of two; 0 for never

    // These are the device's.
    std::size_t real_bytes = 0;
    std::size_t shared_bytes = 0;
    std::size_t most_threads = 1;
    std::size_t lanes = 0; ///< of a chunk's thread; 0 for tiles

    void hash(hasher& id) const;
};

fft_limits fft_limits_for(const backend::command_queue& queue, std::size_t real_bytes);

} // namespace vex::detail
