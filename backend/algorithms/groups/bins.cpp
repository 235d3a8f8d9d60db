#include "algorithms/groups/bins.hpp"

#include "algorithms/each/for_each.hpp"
#include "base/sizes.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "terms/formula.hpp"

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

/// One bin set, or several that lie a pitch apart.
struct bin_memory {
    buffer totals;
    buffer marks; ///< a byte per bin; or none, and then totals start from zero
};

/// Minima and maxima are exact, and a sum of doubles has digits to spare.
bool may_round_much(const fold_operator& op) {
    const bool is_safe = op.facts.is_sum ? op.accumulator->size == sizeof(double) : op.facts.commutes;
    return !is_safe && has_member(op.accumulator, type_kind::real);
}

bin_workload workload_of(const fold_operator& op, bool takes_atomics) {
    return {.items = {.accumulator = op.accumulator->size},
            .takes_atomics = takes_atomics,
            .rounds = may_round_much(op),
            .commutes = op.facts.commutes};
}

class device_bins {
public:
    device_bins(const fold_operator& op, bool takes_atomics, const work_range& where,
                const bin_memory& result)
        : op_(op), where_(where), result_(result), bins_(result.totals.bytes() / op.accumulator->size),
          work_(workload_of(op, takes_atomics)) {
        work_.marks = result.marks.bytes() > 0;
    }

    void fill(const term& bins, const term& values) {
        // As a 32-bit word, a negative bin is at least 2^31.
        const bool is_narrow = bins.type()->size <= 4 && bins_ <= std::numeric_limits<std::int32_t>::max();
        const type_ref& bin_type = is_narrow ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        bound_recipe kernel = operator_code();
        kernel.alias("bin_t", bin_type)
            .reader("bin", bin_type, bins)
            .reader("value", op_.accumulator, values);
        kernel.measure(work_.items);
        for (const term* each : {&bins, &values})
            for (const operand& bound : each->operands)
                work_.gathers |= bound.reads == reading::any_item && !bound.is_pointer;

        const auto launch_all = [&] {
            const bin_plan plan = plan_bins(where_.queue, work_, where_.size, bins_);
            argument_list arguments;
            arguments.add(where_.size).add(plan.stretch).add(bins_);
            if (plan.method == bin_method::atomics)
                share_one_set(kernel, plan, std::move(arguments));
            else
                merge_private_sets(kernel, plan, std::move(arguments));
        };
        rehearsed([&] { within_block_limits(launch_all); });
    }

private:
    static constexpr std::size_t fan_in = 32;

    bound_recipe operator_code() const { return bound_recipe(op_.code).constant("MARKS", work_.marks); }

    /// No cache line then belongs to two bin sets.
    std::size_t pitch() const { return round_up(bins_, 128); }

    bin_memory room_for(std::size_t sets) const {
        if (sets == 1) return result_;
        return {buffer(where_.queue, sets * pitch() * op_.accumulator->size),
                buffer(where_.queue, work_.marks ? sets * pitch() : 0)};
    }

    /// Unlike the driver's fill, a kernel lets the next one start early.
    void clear_result() const {
        std::vector targets{buffer_term(op_.accumulator, result_.totals)};
        if (work_.marks) targets.push_back(buffer_term(type_of<std::uint8_t>(), result_.marks));
        const std::vector zeros(targets.size(), scalar_of(std::uint32_t{0}));
        for_each(where_.resized(bins_), join_columns(targets), join_columns(zeros));
    }

    void share_one_set(bound_recipe kernel, const bin_plan& plan, argument_list arguments) const {
        const bool is_alone = plan.direct && plan.stretches == 1;
        if (!is_alone) clear_result();
        kernel.constant("IS_SUM", op_.facts.is_sum)
            .constant("IS_ALONE", is_alone)
            .constant("DIRECT", plan.direct)
            .constant("FEW_BINS", (bins_ + 1) * warp_threads <= plan.counters)
            .constant("COUNTERS", plan.counters)
            .include("device/bin_atomics.cl");
        arguments.add(plan.windows).add(plan.copy_shift).add(result_.totals).add(result_.marks);
        kernel.launch(where_, plan.launch, "bin_atomics", plan.stretches * plan.windows, arguments);
    }

    void merge_private_sets(bound_recipe kernel, const bin_plan& plan, argument_list arguments) const {
        const bool in_chunks = plan.method == bin_method::chunks;
        std::size_t count = divide_up(plan.stretches, plan.launch.shape.threads);
        bin_memory sets = room_for(count);
        kernel.constant("BINS", plan.counters)
            .constant("NARROW_VECTORS", work_.items.calls == 0)
            .constant("INTERLEAVES", plan.interleaves)
            .include(in_chunks ? "device/bin_chunks.cl" : "device/bin_threads.cl");
        arguments.add(pitch()).add(sets.totals).add(sets.marks);
        kernel.launch(where_, plan.launch, in_chunks ? "bin_chunks" : "bin_threads", count, arguments);

        for (; count > 1; count = divide_up(count, fan_in))
            sets = merge(sets, count, plan.launch);
    }

    bin_memory merge(const bin_memory& sets, std::size_t count, launch_plan plan) const {
        plan.shape = plan.order == schedule::chunks ? tile_shape{.rows = 4096} : tile_shape{.threads = 32};
        const std::size_t fewer = divide_up(count, fan_in);
        bin_memory merged = room_for(fewer);

        const type_ref& byte = type_of<std::uint8_t>();
        bound_recipe kernel = operator_code();
        kernel.constant("FAN_IN", fan_in)
            .reader("total", op_.accumulator, buffer_term(op_.accumulator, sets.totals))
            .reader("mark", byte, buffer_term(byte, sets.marks))
            .include("device/merge_bins.cl");
        kernel.launch(
            where_, plan, "merge_bins", fewer * plan.shape.tiles(bins_),
            argument_list().add(count).add(bins_).add(pitch()).add(merged.totals).add(merged.marks));
        return merged;
    }

    const fold_operator& op_;
    const work_range& where_;
    const bin_memory& result_;
    std::size_t bins_;
    bin_workload work_;
};

fold_operator standard(standard_operator which, const type_ref& type) {
    return plain_operator(type, make_operator(which, type));
}

term flipped(const term& words, const std::uint32_t& bits) {
    return formula(type_of<std::uint32_t>(), "return (uint)word ^ bits;",
                   {{"word", words}, {"bits", scalar_of(bits)}});
}

/// A CPU's worker adds millions of items in a row, which would round floats too much.
bool sums_floats_as_doubles(const queue_list& queues) {
    return std::ranges::all_of(queues,
                               [](const auto& queue) { return queue.device().traits().has_doubles; }) &&
           std::ranges::any_of(queues,
                               [](const auto& queue) { return schedule_of(queue) == schedule::chunks; });
}

} // namespace

layout bins_for(const layout& items, std::size_t bins) {
    std::vector<std::size_t> sizes(items.parts());
    for (std::size_t part = 0; part < items.parts(); ++part)
        sizes[part] = items.part_size(part) > 0 ? bins : 0;
    return layout::from_sizes(items.queues, sizes);
}

void count_bins(const term& bins, const work_range& where, const type_ref& type, const buffer& counts) {
    const std::uint8_t one = 1;
    device_bins(standard(standard_operator::sum, type), true, where, {counts, {}})
        .fill(bins, {make_literal(type_of<std::uint8_t>(), &one), {}});
}

// Atomics work on unsigned words that start from zero. A sum fits as it is; a minimum or a maximum does once
// the right bits are flipped.
bin_sets::bin_sets(const term& values, const type_ref& type, const callable& op, layout shape)
    : shape_(std::move(shape)), type_(type), values_(converted(type, values)), op_(plain_operator(type, op)) {
    const auto is = [&](standard_operator which) { return op->id == make_operator(which, type)->id; };
    const bool is_integer = type->is_arithmetic() && type->kind != type_kind::real;
    const type_ref& word = type->size <= 4 ? type_of<std::uint32_t>() : type_of<std::uint64_t>();

    if (is_integer && op_.facts.is_sum) {
        op_ = standard(standard_operator::sum, word);
        takes_atomics_ = true;
    } else if (is_integer && type->size <= 4 &&
               (is(standard_operator::minimum) || is(standard_operator::maximum))) {
        if (type->kind == type_kind::signed_integer) flipped_bits_ = std::uint32_t{1} << 31;
        if (is(standard_operator::minimum)) flipped_bits_ = ~flipped_bits_;
        values_ = flipped(values_, flipped_bits_);
        op_ = standard(standard_operator::maximum, word);
        takes_atomics_ = true;
    } else if (op_.facts.is_sum && sums_floats_as_doubles(shape_.queues)) {
        op_ = standard(standard_operator::sum, type_of<double>());
    }
}

std::size_t bin_sets::most_bins() const {
    const bin_workload work = workload_of(op_, takes_atomics_);
    std::size_t most = std::numeric_limits<std::size_t>::max();
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        if (shape_.part_size(part) > 0)
            most = std::min(most, most_bins_for(shape_.queues[part], work, shape_.part_size(part)));
    return most;
}

void bin_sets::fill(const term& bins, const layout& sizes) {
    totals_ = vector_storage(op_.accumulator->size, sizes);
    marks_.allocate(sizes);
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        if (sizes.part_size(part) > 0)
            device_bins(op_, takes_atomics_, work_range::of(shape_, part),
                        {totals_.part(part), marks_.part(part)})
                .fill(bins, values_);
}

term bin_sets::marks() const {
    return vector_term(type_of<std::uint8_t>(), marks_);
}

term bin_sets::totals() const {
    const term folded = vector_term(op_.accumulator, totals_);
    return converted(type_, takes_atomics_ && !op_.facts.is_sum ? flipped(folded, flipped_bits_) : folded);
}

} // namespace vex::detail
