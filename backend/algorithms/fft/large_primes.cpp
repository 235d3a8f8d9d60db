#include "algorithms/fft/large_primes.hpp"

#include "algorithms/fft/radices.hpp"
#include "algorithms/fft/tables.hpp"
#include "terms/formula.hpp"

namespace vex::detail {
namespace {

/// Item i is the place on that axis of an array of this shape, counted from `first`.
term place_on_axis(const array_shape& shape, std::size_t axis, std::size_t first = 0) {
    return formula(type_of<std::size_t>(), "return first + (stride == 1 ? i : i / stride) % extent;",
                   {{"i", position_term()},
                    {"stride", scalar_of(stride_of(shape, axis))},
                    {"extent", scalar_of(shape[axis])},
                    {"first", scalar_of(first)}});
}

/// Item i is that of `items` times the table's entry at `place`, conjugated for a positive sign.
term times_entry(const fft_types& types, const term& items, const buffer& table, const term& place,
                 int sign) {
    return formula(types.complex,
                   "b.y *= -sign; const " + types.complex->name +
                       " product = {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; return product;",
                   {{"a", converted(types.complex, items)},
                    {"b", gather_term(place, buffer_term(types.complex, table))},
                    {"sign", scalar_of(sign)}});
}

/// As chirp_spectrum, but made on the device, and not yet divided by its length.
buffer chirp_response(const backend::command_queue& queue, const fft_types& types, const buffer& chirp,
                      std::size_t length, std::size_t padded) {
    return kept_fft_table(queue, hasher().add("response").add(length).add(types.real->size).finish(), [&] {
        const term place =
            formula(type_of<std::size_t>(), "return min(min(i, padded - i), zero);",
                    {{"i", position_term()}, {"padded", scalar_of(padded)}, {"zero", scalar_of(length)}});
        buffer response(queue, padded * types.complex->size);
        run_fft(queue, {.axes = {{padded, -1}}}, types,
                {.source = times_entry(types, scalar_of(1), chirp, place, 1),
                 .finish = types.as_computed(),
                 .target = buffer_term(types.complex, response),
                 .can_work_in_target = true});
        return response;
    });
}

/// A half spectrum whose inverse transform has the reals as its real part.
term doubled_half(const fft_types& types, const term& spectrum, const term& place, std::size_t length) {
    return formula(types.complex, "if (k == 0 || 2 * k == n) z.y = 0; else z.x *= 2, z.y *= 2; return z;",
                   {{"z", converted(types.complex, spectrum)}, {"k", place}, {"n", scalar_of(length)}});
}

} // namespace

void run_chirped_fft(const backend::command_queue& queue, const fft_problem& problem, const fft_types& types,
                     const fft_ends& ends) {
    const std::size_t axis = problem.leading;
    const std::size_t length = problem.axes[axis].length;
    const std::size_t padded = fast_length(2 * length - 1);
    const int sign = (problem.course == fft_course::to_spectrum ? 1 : -1) * problem.axes[axis].sign;
    const buffer chirp = chirp_table(queue, length, types.real->size);
    const buffer response = chirp_response(queue, types, chirp, length, padded);

    fft_problem filter{.axes = problem.axes, .course = fft_course::filter, .leading = axis};
    filter.axes[axis] = {padded, -1};
    filter.read = {0, problem.source_shape()[axis]};
    filter.written = {problem.written.begin, problem.result_shape()[axis]};
    filter.scale = problem.scale / static_cast<double>(padded);

    const term read = place_on_axis(filter.source_shape(), axis);
    const term source = problem.gives_reals() ? doubled_half(types, ends.source, read, length) : ends.source;
    term result = times_entry(types, types.as_computed(), chirp,
                              place_on_axis(filter.result_shape(), axis, filter.written.begin), sign);
    if (problem.gives_reals()) result = formula(types.real, "return z.x;", {{"z", result}});
    run_fft(queue, filter, types,
            {.source = times_entry(types, source, chirp, read, sign),
             .weigh = times_entry(types, types.as_computed(), response,
                                  place_on_axis(filter.spectrum_shape(), axis), sign),
             .finish = applied_to(ends.finish, result),
             .target = ends.target});
}

} // namespace vex::detail
