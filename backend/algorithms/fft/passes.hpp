// Cuts a Fourier transform into passes over memory.
//
// An axis that is too long for a block is split into digits, as in Cooley and Tukey's method, and each pass
// transforms along one digit. The other digits, and the other axes, number its lines. Between the passes the
// items lie in the order of the spectrum, so only the pass next to the signal moves them, and all the others
// work in place. A filter goes through the digits and back, and turns round within its middle pass.
#pragma once

#include "algorithms/fft/fft_tuning.hpp"
#include "algorithms/fft/problem.hpp"
#include "base/sizes.hpp"

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace vex::detail {

/// Where a pass reads, weighs and writes. They index arrays, and are the bits of masks.
enum fft_side : unsigned { source_side, spectrum_side, target_side, fft_sides };

/// What the text of a pass's kernel depends on, beside its expressions and the device.
struct pass_form {
    std::size_t points = 1;
    bool from_reals = false;
    bool to_reals = false;
    bool filters = false;
    bool turns = false;         ///< more digits of the axis follow
    unsigned row_sides = 0;     ///< where a line's points are adjacent
    unsigned window_sides = 0;  ///< where only a window of the axis exists
    unsigned folded_sides = 0;  ///< where the line is a digit of a spectrum of which only half is kept
    std::size_t digits = 1;     ///< of a line's number
    std::size_t neighbours = 1; ///< lines that can lie side by side in a column; more than a few make no odds

    bool is_paired() const { return (from_reals || to_reals) && points % 2 == 0; }

    /// How many complex numbers are transformed.
    std::size_t length() const { return is_paired() ? points / 2 : points; }

    bool is_in_rows(fft_side side) const { return (row_sides >> side & 1) != 0; }
};

/// What one step of a digit adds to the position along the pass's axis, and to the index on each side.
struct fft_digit {
    std::uint64_t count = 1;
    std::uint64_t position = 0;
    std::array<std::uint64_t, fft_sides> strides{};
};

/// With the digits of its lines after it, this is the `pass_t` of kernels/thread/fft_pass.cl.
struct pass_geometry {
    fft_digit point;
    std::array<fft_window, fft_sides> windows{};
    std::uint64_t lines = 1;
    std::uint64_t axis_length = 0;
    std::uint64_t axis_stride = 0;
    std::uint64_t real_points = 1; ///< of the digit that takes or gives reals
    std::uint64_t turn_bits = 0;   ///< of an exponent, that the first table of turns takes
};

struct fft_pass {
    pass_form form;
    pass_geometry geometry;
    short_list<fft_digit, 4> line_digits; ///< the fastest first
    int sign = -1;                        ///< of the exponent; in a filter, on the way to the spectrum
    bool is_in_place = false;             ///< the source and the target are laid out alike

    /// Its turns are powers of this root of unity.
    std::size_t turn_order() const { return form.points * geometry.point.position; }
};

struct fft_plan {
    std::vector<fft_pass> passes;
    std::size_t work_items = 0; ///< between two passes
};

/// An axis that keeps plan_passes from taking the problem: it has a prime that no block can take, or it is
/// real, takes several passes, and is not the only one.
std::optional<std::size_t> unplannable_axis(const fft_problem& problem, const fft_limits& limits);

fft_plan plan_passes(const fft_problem& problem, const fft_limits& limits);

} // namespace vex::detail
