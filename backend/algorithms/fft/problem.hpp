// What a Fourier transform is to compute, whatever the device.
#pragma once

#include <vexil/compiled/algorithms/arrays.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

namespace vex::detail {

struct fft_axis {
    bool operator==(const fft_axis&) const = default;

    std::size_t length = 1; ///< of the signal
    int sign = 0; ///< of the exponent, on the way to the spectrum; 0 for an axis that only numbers transforms
};

/// Places along an axis.
struct fft_window {
    bool operator==(const fft_window&) const = default;

    std::uint64_t begin = 0;
    std::uint64_t size = 0;
};

/// A filter goes to the spectrum, weighs it, and comes back.
enum class fft_course { to_spectrum, from_spectrum, filter };

/// A transform of a row-major array.
struct fft_problem {
    bool operator==(const fft_problem&) const = default;

    /// An axis of one point is left alone, unless it leads.
    bool transforms(std::size_t axis) const {
        return axis == leading || (axes[axis].sign != 0 && axes[axis].length > 1);
    }
    std::size_t transformed_axes() const;

    array_shape source_shape() const;
    array_shape spectrum_shape() const;
    array_shape result_shape() const;

    /// Whether item i of the source, of the spectrum and of the result lie at one place of one line.
    bool keeps_shape() const { return !is_real && read.size == 0 && written.size == 0; }

    bool takes_reals() const { return is_real && course != fft_course::from_spectrum; }
    bool gives_reals() const { return is_real && course != fft_course::to_spectrum; }

    /// Two that do this one when they run in turn. One of them transforms only that axis. For no filter.
    std::pair<fft_problem, fft_problem> split_off(std::size_t axis) const;

    /// The two halves of a filter.
    std::pair<fft_problem, fft_problem> halves() const;

    /// The filter whose halves are this one and `back`, if there is one.
    std::optional<fft_problem> joined_with(const fft_problem& back) const;

    digest id() const;

    std::vector<fft_axis> axes;
    fft_course course = fft_course::to_spectrum;
    std::size_t leading = 0; ///< the axis that is transformed first on the way to the spectrum
    bool is_real = false;    ///< the signal is, and the spectrum has only the first half of the leading axis

    /// What the signal's arrays hold of the leading axis, unless the size is 0. The rest of the source is
    /// zeros.
    fft_window read{};
    fft_window written{};

    double spectrum_scale = 1; ///< in a filter, before the spectrum is weighed
    double scale = 1;
};

/// The items between two places of an axis.
std::size_t stride_of(const array_shape& shape, std::size_t axis);

} // namespace vex::detail
