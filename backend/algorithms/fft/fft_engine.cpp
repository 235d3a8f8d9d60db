#include "algorithms/fft/fft_engine.hpp"

#include "algorithms/fft/large_primes.hpp"
#include "algorithms/fft/tables.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"
#include "launch/bound_recipe.hpp"
#include "runtime/programs/rehearsal.hpp"

#include <vexil/error.hpp>

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

// A CPU does fewer points than this sooner than its other threads hear of them.
constexpr std::size_t least_shared_points = 16'384;

struct pass_scales {
    double spectrum;
    double target;
};

/// The kernels' `factors_t`. They transform forwards, so an inverse conjugates what goes in and comes out.
template <class Real>
void add_factors(argument_list& arguments, const fft_pass& pass, pass_scales scales) {
    if (pass.form.from_reals && pass.form.is_paired())
        (pass.form.filters ? scales.spectrum : scales.target) /= 2;
    const double first = -pass.sign;
    const double last = pass.form.filters ? -first : first;
    const std::array factors{1.0, first, scales.spectrum, scales.spectrum * first,
                             1.0, last,  scales.target,   scales.target * last};
    std::array<Real, factors.size()> rounded;
    std::ranges::transform(factors, rounded.begin(), [](double factor) { return static_cast<Real>(factor); });
    arguments.add(rounded);
}

void add_geometry(argument_list& arguments, const fft_pass& pass) {
    std::string bytes(reinterpret_cast<const char*>(&pass.geometry), sizeof pass.geometry);
    bytes.append(reinterpret_cast<const char*>(pass.line_digits.data()),
                 pass.line_digits.size() * sizeof(fft_digit));
    arguments.add_bytes(bytes.data(), bytes.size());
}

/// Whole groups of lanes, and a few chunks for each core.
std::size_t chunk_lines(const device_traits& device, const fft_pass& pass, std::size_t lanes) {
    const std::size_t shared = divide_up(pass.geometry.lines, 4 * device.compute_units);
    return round_up(std::max(shared, divide_up(least_shared_points, pass.form.points)), lanes);
}

void launch_pass(const backend::command_queue& queue, const fft_pass& pass, const fft_types& types,
                 const fft_ends& ends, pass_scales scales) {
    const auto& [real, complex] = types;
    const device_traits& device = queue.device().traits();
    const fft_limits limits = fft_limits_for(queue, real->size);
    const auto shape = fft_kernel_for(pass.form, limits);
    const bool in_chunks = limits.lanes > 0;
    const type_ref& source = pass.form.from_reals ? real : complex;
    const type_ref& result = pass.form.to_reals ? real : complex;

    bound_recipe kernel;
    kernel.macros(shape->macros)
        .alias("real_t", real)
        .alias("item_t", complex)
        .alias("source_t", source)
        .alias("value_t", ends.target.type())
        .reader("source", source, ends.source)
        .formula("weigh", complex, pass.form.filters ? *ends.weigh : types.as_computed(), {complex})
        .formula("finish", ends.target.type(), ends.finish, {result})
        .writer("target", ends.target.type(), ends.target)
        .include(in_chunks ? "device/fft_chunks.cl" : "device/fft_tiles.cl");

    argument_list arguments;
    add_geometry(arguments, pass);
    (real->size == sizeof(float) ? add_factors<float> : add_factors<double>)(arguments, pass, scales);
    arguments.add(line_table(queue, *shape, real->size));
    arguments.add(pass.form.turns ? turn_table(queue, pass.turn_order(), pass.geometry.turn_bits, real->size)
                                  : buffer());

    const std::size_t written_bytes = pass.geometry.lines * pass.form.points * ends.target.type()->size;
    launch_plan plan{in_chunks ? schedule::chunks : schedule::two_pass,
                     {shape->threads, 1, shape->pack},
                     variant_of(queue),
                     outgrows_cache(queue, written_bytes)};
    const std::size_t block_lines = in_chunks ? chunk_lines(device, pass, shape->lines) : shape->lines;
    if (in_chunks) {
        arguments.add(block_lines);
    } else {
        arguments.add_shared_memory(shape->shared_bytes);
        if (pass.form.is_in_rows(source_side) && pass.form.digits == 1 && pass.form.window_sides == 0)
            plan.shape.prefetch_tiles = prefetch_tiles({0, 0, limits.prefetch_kib}, device,
                                                       block_lines * pass.form.points * source->size);
    }
    kernel.launch({queue, 0, 0, 0}, plan, in_chunks ? "fft_chunks" : "fft_tiles",
                  divide_up(pass.geometry.lines, block_lines), arguments);
}

term fft_scratch(const backend::command_queue& queue, const fft_types& types, std::size_t items) {
    return buffer_term(types.complex, buffer(queue, byte_count(items, types.complex->size)));
}

term target_as_work(const fft_types& types, const fft_ends& ends) {
    return buffer_term(types.complex, std::get<buffer>(ends.target.operands.front().data));
}

void run_passes(const backend::command_queue& queue, const fft_problem& problem, const fft_plan& plan,
                const fft_types& types, const fft_ends& ends) {
    const std::vector<fft_pass>& passes = plan.passes;
    for (const fft_pass& pass : passes)
        if (pass.geometry.lines > std::numeric_limits<std::int32_t>::max())
            throw error(
                formatted("fft: {} lines of {} points on one device; transform at most 2^31 - 1 at once",
                          pass.geometry.lines, pass.form.points));

    term work;
    if (passes.size() > 1) {
        const bool uses_target = ends.can_work_in_target && passes.back().is_in_place &&
                                 (!ends.source_reads_target || passes.front().is_in_place);
        work = uses_target ? target_as_work(types, ends) : fft_scratch(queue, types, plan.work_items);
    }
    const auto launch_all = [&] {
        for (const fft_pass& pass : passes) {
            const bool is_last = &pass == &passes.back();
            const fft_ends own{&pass == &passes.front() ? ends.source : work, ends.weigh,
                               is_last ? ends.finish : types.as_computed(), is_last ? ends.target : work};
            within_block_limits([&] {
                launch_pass(queue, pass, types, own, {problem.spectrum_scale, is_last ? problem.scale : 1});
            });
        }
    };
    if (passes.size() == 1) return launch_all();
    rehearsed(launch_all);
}

} // namespace

fft_types::fft_types(const type_ref& part)
    : real(part), complex(memoised([&] { return make_complex_type(part); }, part->id)) {}

void run_fft(const backend::command_queue& queue, const fft_problem& problem, const fft_types& types,
             const fft_ends& ends) {
    require_precision("fft", queue, *types.real);
    const fft_limits limits = fft_limits_for(queue, types.real->size);
    const std::optional<std::size_t> axis = unplannable_axis(problem, limits);
    if (!axis) {
        const auto plan =
            memoised([&] { return std::make_shared<const fft_plan>(plan_passes(problem, limits)); },
                     problem.id(), limits.longest_row, limits.longest_column);
        return run_passes(queue, problem, *plan, types, ends);
    }
    const bool filters = problem.course == fft_course::filter;
    if (!filters && problem.transformed_axes() == 1) return run_chirped_fft(queue, problem, types, ends);

    const auto [first, second] = filters ? problem.halves() : problem.split_off(*axis);
    const bool uses_target =
        problem.course == fft_course::to_spectrum && ends.can_work_in_target && !ends.source_reads_target;
    const term between =
        uses_target ? target_as_work(types, ends) : fft_scratch(queue, types, items_in(first.result_shape()));
    const term stored = filters ? *ends.weigh : types.as_computed();
    run_fft(queue, first, types, {ends.source, {}, stored, between, true, false});
    run_fft(queue, second, types,
            {between, {}, ends.finish, ends.target, ends.can_work_in_target, uses_target});
}

term applied_to(const term& function, const term& argument) {
    term both{make_node(node_kind::applied, function.type(), "", {function.structure, argument.structure}),
              function.operands};
    both.operands.insert(both.operands.end(), argument.operands.begin(), argument.operands.end());
    return both;
}

void require_precision(const char* operation, const backend::command_queue& queue, const type_info& real) {
    if (real.size == sizeof(double) && !queue.device().traits().has_doubles)
        throw error(formatted(
            "{}: {} has no doubles; transform floats, or choose devices with Filter::DoublePrecision",
            operation, queue.device().name()));
}

} // namespace vex::detail
