// Stored factors go to the device's BLAS, and all others to a kernel. Where the results are too few to fill
// the device, or the inner axis is very long, that axis is cut into stretches, whose sums a second kernel
// adds.
#include "algorithms/matmul/multiply.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/matmul/product_tuning.hpp"
#include "base/environment.hpp"
#include "base/threads.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"
#include "terms/index_map.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <utility>

namespace vex::detail {
namespace {

// kernels/parts/factors.cl has the same two structs.
struct factor_argument {
    std::uint64_t start;
    std::int64_t batch_step, outer_step, inner_step;
    std::uint64_t extent, has_packs;
};

struct product_argument {
    factor_argument left, right;
    std::uint64_t batches, inner, stretch, patch_rows, patch_columns;
};

bool runs_inward(const factor& matrices) {
    return matrices.inner_step == 1;
}

bool runs_outward(const factor& matrices) {
    return matrices.outer_step == 1 && !runs_inward(matrices);
}

/// An axis of one item may have any step. It gets the one that makes the factor look most ordinary.
void settle_steps(factor& matrices, const product_size& size, std::size_t extent) {
    if (size.batches == 1) matrices.batch_step = 0;
    if (size.inner == 1)
        matrices.inner_step = matrices.outer_step == 1 ? static_cast<std::ptrdiff_t>(extent) : 1;
    if (extent == 1)
        matrices.outer_step = runs_inward(matrices) ? static_cast<std::ptrdiff_t>(size.inner) : 1;
}

factor_argument factor_for_kernel(const factor& matrices, std::size_t extent, std::size_t pack) {
    const std::ptrdiff_t pitch = runs_inward(matrices) ? matrices.outer_step : matrices.inner_step;
    const bool has_packs =
        (runs_inward(matrices) || runs_outward(matrices)) &&
        (matrices.start | static_cast<std::size_t>(matrices.batch_step | pitch)) % pack == 0;
    return {matrices.start, matrices.batch_step, matrices.outer_step, matrices.inner_step, extent, has_packs};
}

void launch_product(const work_range& where, const product_plan& plan, const product_size& size,
                    const factor& left, const factor& right, const term& sums) {
    const type_ref& type = sums.type();
    bound_recipe kernel = plan.constants;
    kernel.alias("acc_t", type)
        .constant("IS_COMPLEX", type->is_complex())
        .constant("LEFT_RUNS_INWARD", runs_inward(left))
        .constant("LEFT_RUNS_OUTWARD", runs_outward(left))
        .constant("RIGHT_RUNS_INWARD", runs_inward(right))
        .constant("RIGHT_RUNS_OUTWARD", runs_outward(right))
        .reader("left", type, left.items)
        .reader("right", type, right.items)
        .writer("result", type, sums);

    const tile_shape& shape = plan.launch.shape;
    const std::size_t layers = size.batches * divide_up(size.inner, plan.stretch);
    argument_list arguments;
    arguments.add(product_argument{factor_for_kernel(left, size.rows, shape.pack),
                                   factor_for_kernel(right, size.columns, shape.pack), size.batches,
                                   size.inner, plan.stretch, plan.patch_rows, plan.patch_columns});

    if (plan.method == product_method::dots) {
        const std::size_t results = layers * size.rows * size.columns;
        return kernel.include("device/multiply_dots.cl")
            .launch(where, plan.launch, "multiply_dots",
                    divide_up(results, shape.threads / plan.team * plan.run),
                    arguments.add(results).add(plan.run));
    }
    const std::size_t patches =
        layers * divide_up(size.rows, plan.patch_rows) * divide_up(size.columns, plan.patch_columns);
    if (plan.method == product_method::tiles)
        return kernel.include("device/multiply_tiles.cl")
            .launch(where, plan.launch, "multiply_tiles", patches, arguments);
    kernel.reader("earlier", type, sums).include("device/multiply_chunks.cl");
    kernel.launch(where, plan.launch, "multiply_chunks", patches, arguments);
}

/// `fill` stores the sums of each stretch in turn.
template <class Fill>
void sum_stretches(const work_range& where, const product_size& size, std::size_t stretch,
                   const type_ref& type, const buffer& result, const Fill& fill) {
    if (stretch >= size.inner) return fill(result);
    const buffer sums(where.queue, byte_count(size.results() * divide_up(size.inner, stretch), type->size));
    fill(sums);
    add_layers(where, type, sums, result);
}

std::optional<driver::number_format> blas_format(const type_ref& item) {
    using enum driver::number_format;
    if (item->kind == type_kind::narrow_real)
        return item->id == type_of<vex::float16>()->id ? float16 : bfloat16;
    if (item->kind == type_kind::real) return item->size == sizeof(float) ? float32 : float64;
    if (item->is_complex()) return item->component->size == sizeof(float) ? complex64 : complex128;
    return std::nullopt;
}

constexpr std::size_t most_blas_count = std::numeric_limits<int>::max();

bool suits_blas(const backend::command_queue& queue, const type_ref& item, const product_size& size) {
    const auto format = blas_format(item);
    return format && std::max({size.batches, size.rows, size.inner, size.columns}) <= most_blas_count &&
           !overrides_of(queue).forced_schedule && environment_number("VEXIL_BLAS") != 0 &&
           queue.state().stream->prepare_products(*format);
}

/// The steps from one line of a factor to the next, if a BLAS can read it.
std::optional<std::size_t> blas_pitch(const factor& matrices, std::size_t extent, std::size_t inner) {
    const std::ptrdiff_t pitch = runs_inward(matrices) ? matrices.outer_step : matrices.inner_step;
    if (matrices.items.structure->kind != node_kind::vector || matrices.batch_step < 0 ||
        !(runs_inward(matrices) || runs_outward(matrices)) ||
        std::cmp_less(pitch, runs_inward(matrices) ? inner : extent) ||
        std::cmp_greater(pitch, most_blas_count))
        return std::nullopt;
    return pitch;
}

bool is_for_blas(const work_range& where, const product_size& size, const factor& left, const factor& right,
                 const type_ref& type) {
    const type_ref& item = left.items.type();
    return item->id == right.items.type()->id && computed_type(item)->id == type->id &&
           !suits_dots(size, runs_inward(left) && runs_inward(right)) &&
           blas_pitch(left, size.rows, size.inner) && blas_pitch(right, size.columns, size.inner) &&
           suits_blas(where.queue, item, size);
}

void call_blas(const work_range& where, const product_size& size, const factor& left, const factor& right,
               const buffer& result) {
    queue_state& queue = where.queue.state();
    const auto stored = [&](const factor& matrices, std::size_t extent, bool is_transposed) {
        const operand& bound = matrices.items.operands.front();
        const buffer& items =
            bound.vector() != nullptr ? bound.vector()->part(where.part) : std::get<buffer>(bound.data);
        return driver::stored_matrices{&items.memory()->for_use_on(*queue.memory, memory_use::read),
                                       items.offset() + matrices.start * bound.type->size,
                                       static_cast<std::size_t>(matrices.batch_step),
                                       blas_pitch(matrices, extent, size.inner).value(), is_transposed};
    };
    const driver::matrix_product product{blas_format(left.items.type()).value(),
                                         size.batches,
                                         size.rows,
                                         size.inner,
                                         size.columns,
                                         stored(left, size.rows, !runs_inward(left)),
                                         stored(right, size.columns, runs_inward(right)),
                                         {&result.memory()->for_use_on(*queue.memory), result.offset(),
                                          size.rows * size.columns, size.columns}};
    issue(where.queue, step_kind::outside_graphs,
          [product](driver::stream& stream) { stream.multiply(product); });
}

/// The whole stretches are a batch, and what remains is a product of its own.
void call_blas_in_stretches(const work_range& where, const product_size& size, std::size_t stretch,
                            factor left, factor right, const buffer& sums) {
    if (stretch >= size.inner) return call_blas(where, size, left, right, sums);
    const std::size_t whole = size.inner / stretch;
    for (factor* each : {&left, &right})
        each->batch_step = static_cast<std::ptrdiff_t>(stretch) * each->inner_step;
    call_blas(where, {whole, size.rows, stretch, size.columns}, left, right, sums);
    if (size.inner % stretch == 0) return;

    for (factor* each : {&left, &right})
        each->start += whole * static_cast<std::size_t>(each->batch_step);
    const std::size_t layer_bytes = sums.bytes() / (whole + 1);
    call_blas(where, {1, size.rows, size.inner % stretch, size.columns}, left, right,
              sums.window(whole * layer_bytes, layer_bytes));
}

/// Evaluates once the items among which the factor lies, unless most of them are not its own.
void store_factor(const work_range& where, factor& matrices, const product_size& size, std::size_t extent,
                  const type_ref& type) {
    if (matrices.items.structure->kind == node_kind::vector && matrices.items.type()->id == type->id) return;
    const index_map places{static_cast<std::ptrdiff_t>(matrices.start),
                           {{matrices.batch_step == 0 ? 1 : size.batches, matrices.batch_step},
                            {extent, matrices.outer_step},
                            {size.inner, matrices.inner_step}}};
    const auto count = static_cast<std::size_t>(places.span().high + 1);
    if (count > 2 * places.size()) return;
    const term stored = buffer_term(type, buffer(where.queue, byte_count(count, type->size)));
    for_each(where.resized(count), stored, matrices.items);
    matrices.items = stored;
}

// A kernel evaluates a factor's expression again for each tile of the other, and a BLAS cannot at all. In a
// large product, a pass that stores it costs next to nothing.
void store_reused_factors(const work_range& where, const product_size& size, factor& left, factor& right,
                          const type_ref& type) {
    constexpr std::size_t many_uses = 512;
    const bool are_narrow =
        left.items.type()->kind == type_kind::narrow_real && left.items.type()->id == right.items.type()->id;
    const bool gains_blas =
        std::min(size.rows, size.columns) >= many_uses && suits_blas(where.queue, type, size);
    const type_ref item =
        are_narrow && suits_blas(where.queue, left.items.type(), size) ? left.items.type() : type;
    if (gains_blas || (left.items.structure->calls > 0 && size.columns >= many_uses))
        store_factor(where, left, size, size.rows, item);
    if (gains_blas || (right.items.structure->calls > 0 && size.rows >= many_uses))
        store_factor(where, right, size, size.columns, item);
}

} // namespace

// It is a product with a vector of ones.
void add_layers(const work_range& where, const type_ref& type, const buffer& layers, const buffer& result) {
    if (result.bytes() == 0) return;
    const product_size size{.rows = result.bytes() / type->size, .inner = layers.bytes() / result.bytes()};
    const factor stacked{buffer_term(type, layers), 0, 0, 1, static_cast<std::ptrdiff_t>(size.rows)};
    within_block_limits([&] {
        launch_product(where, plan_totals(where.queue, size), size, stacked, {scalar_of(1)},
                       buffer_term(type, result));
    });
}

void multiply(const work_range& where, product_size size, factor left, factor right, const type_ref& type,
              const buffer& result) {
    if (size.results() == 0) return;
    require_unforked();
    if (size.inner == 0) return fill_zero(where.queue, result);
    if (size.rows == 1) left.outer_step = left.batch_step;
    if (right.batch_step == 0 && left.batch_step == left.outer_step * static_cast<std::ptrdiff_t>(size.rows))
        size.rows *= std::exchange(size.batches, 1); // the left matrices are one tall one
    settle_steps(left, size, size.rows);
    settle_steps(right, size, size.columns);
    store_reused_factors(where, size, left, right, type);

    if (is_for_blas(where, size, left, right, type)) {
        const std::size_t stretch = blas_stretch(where.queue, size);
        return sum_stretches(where, size, stretch, type, result, [&](const buffer& sums) {
            call_blas_in_stretches(where, size, stretch, left, right, sums);
        });
    }
    within_block_limits([&] {
        const product_plan plan =
            plan_product(where.queue, size, type->size, runs_inward(left) && runs_inward(right));
        sum_stretches(where, size, plan.stretch, type, result, [&](const buffer& sums) {
            launch_product(where, plan, size, left, right, buffer_term(type, sums));
        });
    });
}

} // namespace vex::detail
