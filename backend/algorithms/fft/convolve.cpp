// A convolution is a filter whose weights are the spectrum of the second operand. Unless it is circular, both
// are padded with zeros until what wraps round falls outside the part that is wanted.
#include "algorithms/fft/fft_array.hpp"
#include "algorithms/fft/radices.hpp"
#include "algorithms/fft/requests.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"

#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/describe/complex_info.hpp>
#include <vexil/error.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Of the full convolution along one axis.
fft_window wanted_part(convolution part, std::size_t signal, std::size_t weights) {
    const auto [shorter, longer] = std::minmax(signal, weights);
    switch (part) {
    case convolution::same: return {(shorter - 1) / 2, longer};
    case convolution::valid: return {shorter - 1, longer - shorter + 1};
    case convolution::circular: return {0, signal};
    default: return {0, signal + weights - 1};
    }
}

void require_convolvable(convolution part, const array_shape& signal, const array_shape& weights) {
    const auto fail = [&](std::string_view problem) {
        throw error(formatted("convolve: the signal has the shape {} and the weights {}; {}", text_of(signal),
                              text_of(weights), problem));
    };
    if (weights.empty() || weights.size() > signal.size())
        fail("the weights need at least one axis, and no more than the signal");
    for (std::size_t k = 1; k <= weights.size(); ++k) {
        const std::size_t own = weights[weights.size() - k];
        const std::size_t other = signal[signal.size() - k];
        if (own == 0 || other == 0) fail("neither may be empty");
        if (part == convolution::circular && own > other)
            fail("in a circular convolution the weights may not be longer");
    }
}

term spectra_product(const term& a, const term& b) {
    const auto describe = [&] { return make_complex_node("*", a.type(), {a.structure, b.structure}); };
    return {memoised(describe, a.type()->id), {a.operands.front(), b.operands.front()}};
}

} // namespace

void add_convolution(const collector& into, const type_ref& item, convolution part, const term& signal,
                     const term& weights) {
    const array_shape shape = shape_of("convolve", signal);
    const array_shape taps = shape_of("convolve", weights);
    require_convolvable(part, shape, taps);

    const type_ref& real = item->is_complex() ? item->component : item;
    fft_request request{"convolve",
                        item->is_complex() ? fft_kind::forward : fft_kind::real_forward,
                        {},
                        {},
                        fft_norm::backward};
    array_shape begin(shape.size());
    array_shape extents = shape;
    for (std::size_t k = 0, axis = shape.size() - taps.size(); k < taps.size(); ++k, ++axis) {
        const fft_window wanted = wanted_part(part, shape[axis], taps[k]);
        begin[axis] = wanted.begin;
        extents[axis] = wanted.size;
        request.lengths.push_back(part == convolution::circular
                                      ? shape[axis]
                                      : fast_length(shape[axis] + taps[k] - 1 - wanted.begin));
    }

    const fft_problem there = problem_for(request, shape);
    const term product =
        spectra_product(transform_term("convolve", there, real, signal),
                        transform_term("convolve", problem_for(request, taps), real, weights));
    fft_problem back = there;
    back.course = fft_course::from_spectrum;
    back.scale = 1 / static_cast<double>(items_in(request.lengths));
    if (extents.back() < request.lengths.back())
        back.written = {std::exchange(begin.back(), 0), extents.back()};
    const term filtered = fft_array::leaf("convolve", back, real, product);
    if (back.result_shape() == extents) return into.operands.push_back(filtered.operands.front());

    add_computed_array(into, item, extents, {filtered}, [=](const vector_storage& result) {
        assign(array_term(item, result, extents), block_of(filtered, begin, extents));
    });
}

} // namespace vex::detail
