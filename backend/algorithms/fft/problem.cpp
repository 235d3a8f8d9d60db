#include "algorithms/fft/problem.hpp"

#include <algorithm>
#include <bit>

namespace vex::detail {
namespace {

/// The signal's shape, but for the leading axis if `extent` is not 0.
array_shape shape_with_leading(const fft_problem& problem, std::size_t extent) {
    array_shape shape(problem.axes.size());
    std::ranges::transform(problem.axes, shape.begin(), &fft_axis::length);
    if (extent > 0) shape[problem.leading] = extent;
    return shape;
}

} // namespace

std::size_t fft_problem::transformed_axes() const {
    std::size_t count = 0;
    for (std::size_t axis = 0; axis < axes.size(); ++axis)
        count += transforms(axis) ? 1 : 0;
    return count;
}

array_shape fft_problem::spectrum_shape() const {
    return shape_with_leading(*this, is_real ? axes[leading].length / 2 + 1 : 0);
}

array_shape fft_problem::source_shape() const {
    return course == fft_course::from_spectrum ? spectrum_shape() : shape_with_leading(*this, read.size);
}

array_shape fft_problem::result_shape() const {
    return course == fft_course::to_spectrum ? spectrum_shape() : shape_with_leading(*this, written.size);
}

// The one with the leading axis stands next to the signal, and the other sees only a spectrum.
std::pair<fft_problem, fft_problem> fft_problem::split_off(std::size_t axis) const {
    fft_problem near = *this;
    fft_problem far{.axes = axes, .course = course};
    far.axes[leading].length = spectrum_shape()[leading];
    for (std::size_t each = 0; each < axes.size(); ++each) {
        const bool is_near = (each == axis) == (leading == axis);
        (is_near ? far : near).axes[each].sign = 0;
        if (!is_near && transforms(each)) far.leading = each;
    }
    return course == fft_course::to_spectrum ? std::pair(near, far) : std::pair(far, near);
}

std::pair<fft_problem, fft_problem> fft_problem::halves() const {
    return {{axes, fft_course::to_spectrum, leading, is_real, read, {}, 1, spectrum_scale},
            {axes, fft_course::from_spectrum, leading, is_real, {}, written, 1, scale}};
}

// A complex transform with the opposite signs is a way back too.
std::optional<fft_problem> fft_problem::joined_with(const fft_problem& back) const {
    const int turn = back.course == fft_course::from_spectrum ? 1 : -1;
    const auto is_undone = [&](const fft_axis& there, const fft_axis& other) {
        return there == fft_axis{other.length, turn * other.sign};
    };
    if (course != fft_course::to_spectrum || is_real != back.is_real || back.takes_reals() ||
        back.read.size > 0 || leading != back.leading || !std::ranges::equal(axes, back.axes, is_undone))
        return std::nullopt;
    return fft_problem{axes, fft_course::filter, leading, is_real, read, back.written, scale, back.scale};
}

digest fft_problem::id() const {
    hasher made;
    for (const auto [length, sign] : axes)
        made.add(length).add(static_cast<unsigned>(sign));
    made.add(static_cast<unsigned>(course))
        .add(leading)
        .add(is_real)
        .add(read.size)
        .add(written.begin)
        .add(written.size);
    return made.add(std::bit_cast<std::uint64_t>(spectrum_scale))
        .add(std::bit_cast<std::uint64_t>(scale))
        .finish();
}

std::size_t stride_of(const array_shape& shape, std::size_t axis) {
    return items_in({shape.begin() + static_cast<std::ptrdiff_t>(axis) + 1, shape.end()});
}

} // namespace vex::detail
