// The kernel of one pass: its stages, and the constants that describe them to the kernel files.
#pragma once

#include "algorithms/fft/passes.hpp"

#include <memory>
#include <string>
#include <vector>

namespace vex::detail {

/// The `stage_t` of kernels/thread/fft_stage.cl.
struct fft_stage {
    unsigned radix = 1;
    unsigned factor = 1;      ///< the rows of its butterfly's grid
    bool is_coprime = false;  ///< the rows and the columns are
    std::size_t span = 1;     ///< the product of the radices before it
    std::size_t roots = 0;    ///< where its butterfly's roots begin, among the kernel's constants
    std::size_t twiddles = 0; ///< where its twiddles begin, in the table
    std::size_t rounds = 1;   ///< butterflies for each thread
    bool across = false;      ///< neighbouring threads take neighbouring lines
    std::size_t gap = 0;      ///< cells that stay empty after each transform that it has made
    std::size_t pitch = 1; ///< cells between two lines of a tile, or between a butterfly's inputs in a chunk
};

struct fft_kernel {
    bool is_chirped() const { return padded != length; }
    unsigned most_radix() const;

    std::vector<fft_stage> stages;
    std::size_t length = 1; ///< complex numbers in a line
    std::size_t padded = 1; ///< what the stages take: more than that under Bluestein's method
    bool is_paired = false;
    bool goes_back = false; ///< it runs the stages backwards too

    // Where the other parts of the table begin.
    std::size_t pair_roots = 0;
    std::size_t chirp = 0;
    std::size_t chirp_spectrum = 0;
    digest table_id; ///< kernels with one id can share a table

    unsigned lines = 1; ///< that a block takes at once
    unsigned pack = 1;
    std::size_t cells = 1;

    // Of a tile.
    unsigned threads = 1;
    std::size_t held = 1; ///< numbers in a thread
    unsigned resident_blocks = 1;
    bool splits_cells = false;
    std::size_t shared_turns = 1;
    std::size_t shared_bytes = 0;

    std::string macros;
};

std::shared_ptr<const fft_kernel> fft_kernel_for(const pass_form& form, const fft_limits& limits);

} // namespace vex::detail
