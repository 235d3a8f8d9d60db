#include "algorithms/fft/requests.hpp"

#include "algorithms/fft/fft_array.hpp"
#include "algorithms/fft/radices.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vex::detail {
namespace {

// Far more than a device holds, and few enough that no product of a plan overflows.
constexpr std::size_t longest_transform = std::size_t{1} << 40;

void require_fft_length(const char* operation, std::size_t length, std::string_view hint = {}) {
    if (length == 0 || length > longest_transform)
        throw error(formatted("{}: a length of {}; a transform has from 1 to 2^40 points{}", operation,
                              static_cast<std::ptrdiff_t>(length), hint));
}

std::vector<std::size_t> axes_of(const fft_request& request, std::size_t axes) {
    std::vector<std::ptrdiff_t> numbers = request.axes;
    if (numbers.empty()) {
        numbers.resize(request.lengths.empty() ? axes : request.lengths.size());
        std::iota(numbers.begin(), numbers.end(), -std::ssize(numbers));
    }
    axes_named(request.operation, numbers, axes);
    std::vector<std::size_t> found(numbers.size());
    std::ranges::transform(numbers, found.begin(), [&](std::ptrdiff_t number) {
        return axis_named(request.operation, number, axes);
    });
    return found;
}

/// An array of that shape, which begins with the source and goes on with zeros.
term padded_term(const type_ref& item, const term& source, const array_shape& extents,
                 const array_shape& shape) {
    term padded(make_leaf(node_kind::vector, item));
    add_computed_array({padded.operands}, item, shape, {source}, [=](const vector_storage& result) {
        vector_storage(result).fill_zero();
        assign(block_of(array_term(item, result, shape), array_shape(shape.size()), extents), source);
    });
    return padded;
}

/// Between a complex number and a vector type of two lanes.
function_ref pair_conversion(const type_ref& from, const type_ref& to) {
    return make_function(
        {.name = "pair",
         .result = to,
         .parameters = {{from, "z"}},
         .body = to->kind == type_kind::real
                     ? "return z.x;"
                     : formatted("{} pair; pair.x = z.x; pair.y = z.y; return pair;", to->name)});
}

} // namespace

void check_request(const fft_request& request) {
    for (const std::size_t length : request.lengths)
        require_fft_length(request.operation, length,
                           request.lengths.size() == 1 ? ". To name an axis, write {.axis = 0}" : "");
    if (!request.lengths.empty() && !request.axes.empty() && request.lengths.size() != request.axes.size())
        throw error(formatted("{}: {} lengths for {} axes; give one for each", request.operation,
                              request.lengths.size(), request.axes.size()));
}

fft_problem problem_for(const fft_request& request, const array_shape& source) {
    if (source.empty())
        throw error(formatted(
            "{}: nothing gives the source a shape; use an array, a vector, or element_index(0, size)",
            request.operation));
    const std::vector<std::size_t> axes = axes_of(request, source.size());
    const bool is_inverse = request.kind == fft_kind::inverse || request.kind == fft_kind::real_inverse;

    fft_problem problem;
    problem.is_real = request.kind == fft_kind::real_forward || request.kind == fft_kind::real_inverse;
    problem.leading = problem.is_real ? axes.back() : std::ranges::max(axes);
    if (request.kind == fft_kind::real_inverse) problem.course = fft_course::from_spectrum;
    for (const std::size_t extent : source)
        problem.axes.push_back({extent, 0});

    double points = 1;
    for (std::size_t n = 0; n < axes.size(); ++n) {
        const std::size_t extent = source[axes[n]];
        const bool is_halved =
            request.kind == fft_kind::real_inverse && axes[n] == problem.leading && extent > 0;
        const std::size_t length = !request.lengths.empty() ? request.lengths[n]
                                   : is_halved              ? 2 * (extent - 1)
                                                            : extent;
        require_fft_length(request.operation, length, is_halved ? ". Give the signal's length" : "");
        problem.axes[axes[n]] = {length, request.kind == fft_kind::inverse ? 1 : -1};
        points *= static_cast<double>(length);
    }
    if (request.norm == fft_norm::ortho)
        problem.scale = static_cast<double>(1 / std::sqrt(static_cast<long double>(points)));
    else if (is_inverse == (request.norm == fft_norm::backward))
        problem.scale = 1 / points;
    return problem;
}

term block_of(const term& items, const array_shape& begin, const array_shape& extents) {
    std::vector<range> chosen;
    chosen.reserve(extents.size());
    for (std::size_t axis = 0; axis < extents.size(); ++axis)
        chosen.emplace_back(begin[axis], begin[axis] + extents[axis]);
    return view_term(selecting(shape_of("fft", items), chosen), items);
}

// The first pass pads the leading axis by itself.
term transform_term(const char* operation, const fft_problem& problem, const type_ref& real,
                    const term& source) {
    const array_shape given = shape_of(operation, source);
    array_shape kept = problem.source_shape();
    std::ranges::transform(kept, given, kept.begin(),
                           [](std::size_t a, std::size_t b) { return std::min(a, b); });
    term items = kept == given ? source : block_of(source, array_shape(kept.size()), kept);

    fft_problem windowed = problem;
    if (problem.course == fft_course::to_spectrum &&
        kept[problem.leading] < problem.axes[problem.leading].length)
        windowed.read = {0, kept[problem.leading]};
    if (const array_shape wanted = windowed.source_shape(); wanted != kept)
        items = padded_term(problem.takes_reals() ? real : fft_types(real).complex, items, kept, wanted);
    return fft_array::leaf(operation, windowed, real, items);
}

void add_fft(const collector& into, const type_ref& real, const fft_request& request, const term& source) {
    const fft_problem problem = problem_for(request, shape_of(request.operation, source));
    into.operands.push_back(transform_term(request.operation, problem, real, source).operands.front());
}

planned_fft::planned_fft(queue_list on, type_ref part, array_shape extents, std::vector<int> exponents)
    : queues(std::move(on)), real(std::move(part)), lengths(std::move(extents)), signs(std::move(exponents)) {
    if (queues.empty()) throw error("FFT: there are no queues");
    if (lengths.empty() || lengths.size() != signs.size())
        throw error(
            formatted("FFT: {} lengths and {} directions; give at least one length, and one direction for "
                      "all or for each",
                      lengths.size(), signs.size()));
    for (const std::size_t length : lengths)
        require_fft_length("FFT", length);
    items_in(lengths);
    for (const backend::command_queue& queue : queues)
        require_precision("FFT", queue, *real);
}

void add_planned_fft(const collector& into, const planned_fft& plan, const term& source) {
    const array_shape given = shape_of("FFT", source);
    if (!given.empty() && (items_in(given) != items_in(plan.lengths) ||
                           (given.size() == plan.lengths.size() && given != plan.lengths)))
        throw error(formatted("FFT: the plan is for {} items, of the shape {}, but the source has {}{}",
                              items_in(plan.lengths), text_of(plan.lengths), items_in(given),
                              given.size() > 1 ? ", of the shape " + text_of(given) : ""));

    fft_problem problem;
    double points = 1;
    for (std::size_t axis = 0; axis < plan.lengths.size(); ++axis) {
        problem.axes.push_back({plan.lengths[axis], plan.signs[axis]});
        if (plan.signs[axis] != 0) problem.leading = axis;
        if (plan.signs[axis] > 0) points *= static_cast<double>(plan.lengths[axis]);
    }
    problem.scale = 1 / points;
    if (problem.axes[problem.leading].sign == 0) { // a transform of one point changes nothing
        problem.leading = problem.axes.size();
        problem.axes.push_back({1, -1});
    }

    const type_ref complex = fft_types(plan.real).complex;
    term items = source;
    if (source.type()->kind == type_kind::lanes)
        items.structure = memoised(
            [&] { return make_call(pair_conversion(source.type(), complex), complex, {source.structure}); },
            source.structure->id);
    auto array = std::make_shared<fft_array>("FFT", std::move(problem), plan.real, std::move(items));
    array->shape = given.empty() ? array_shape{items_in(plan.lengths)} : given;
    if (array->queues.empty()) array->queues = plan.queues;
    require_same_contexts("FFT", plan.queues, array->queues);
    computed_array::add(into, std::move(array));
}

expr planned_fft_structure(const type_ref& result) {
    const type_ref complex = make_complex_type(result->component ? result->component : result);
    const expr leaf = make_leaf(node_kind::vector, complex);
    return result->is_complex() ? leaf : make_call(pair_conversion(complex, result), result, {leaf});
}

std::vector<std::ptrdiff_t> centring_offsets(const array_shape& shape,
                                             const std::vector<std::ptrdiff_t>& axes, int direction) {
    const std::vector<bool> is_named =
        axes_named(direction > 0 ? "fftshift" : "ifftshift", axes, shape.size());
    std::vector<std::ptrdiff_t> offsets(shape.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (axes.empty() || is_named[axis])
            offsets[axis] = -direction * static_cast<std::ptrdiff_t>(shape[axis] / 2);
    return offsets;
}

double frequency_step(std::size_t length, double spacing) {
    require_fft_length("fftfreq", length);
    if (spacing == 0) throw error("fftfreq: the samples' spacing is 0");
    return 1 / (static_cast<double>(length) * spacing);
}

std::size_t fast_fft_length(std::size_t least) {
    if (least > 1) require_fft_length("next_fast_len", least);
    return fast_length(least);
}

} // namespace vex::detail
