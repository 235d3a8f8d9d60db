// How much of a Fourier transform a block takes on. The figures are a table, and never a timing.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/compiled/base/digest.hpp>

#include <cstddef>

namespace vex::detail {

/// Lengths count complex numbers.
struct fft_limits {
    std::size_t real_bytes;
    std::size_t longest_row;    ///< also the most that all of a block's lines may have
    std::size_t longest_column; ///< that still leaves room for enough neighbours
    std::size_t shared_bytes;
    std::size_t most_threads;
    std::size_t lanes; ///< of a thread that works alone; 0 for tiles

    unsigned largest_radix;
    unsigned thread_numbers = 0;  ///< that a thread holds
    unsigned block_threads = 0;   ///< short lines share a block until it has so many
    unsigned column_bytes = 0;    ///< of neighbouring columns that a block takes
    unsigned whole_cells_kib = 0; ///< beyond this, the two parts of a number cross shared memory in turn
    unsigned spare_registers = 0; ///< that a thread needs beside its numbers
    unsigned prefetch_kib = 0;    ///< how far ahead to prefetch rows, per compute unit
    unsigned composes = 0;

    void hash(hasher& id) const;
};

fft_limits fft_limits_for(const backend::command_queue& queue, std::size_t real_bytes);

} // namespace vex::detail
