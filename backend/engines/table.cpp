#include "engines/table.hpp"

#include "core/arithmetic.hpp"
#include "runtime/buffer.hpp"
#include "runtime/formula.hpp"

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

/// One table, or several that lie a pitch apart.
struct table_memory {
    buffer totals;
    buffer marks; ///< a byte per slot; or none, and then totals start from zero
};

/// Minima and maxima are exact, and a sum of doubles has digits to spare.
bool may_round_much(const fold_operator& op) {
    const bool is_safe = op.facts.is_sum ? op.accumulator->size == sizeof(double) : op.facts.commutes;
    return !is_safe && has_member(op.accumulator, type_kind::real);
}

table_workload workload_of(const fold_operator& op, bool takes_atomics) {
    return {.items = {.accumulator = op.accumulator->size},
            .takes_atomics = takes_atomics,
            .rounds = may_round_much(op),
            .commutes = op.facts.commutes};
}

class site_table {
public:
    site_table(const fold_operator& op, bool takes_atomics, const site& where, const table_memory& result)
        : op_(op), where_(where), result_(result), slots_(result.totals.bytes() / op.accumulator->size),
          work_(workload_of(op, takes_atomics)) {
        work_.marks = result.marks.bytes() > 0;
    }

    void fill(const term& slots, const term& values) {
        // As a 32-bit word, a negative slot is at least 2^31.
        const bool is_narrow = slots.type()->size <= 4 && slots_ <= std::numeric_limits<std::int32_t>::max();
        const type_ref& slot_type = is_narrow ? type_of<std::uint32_t>() : type_of<std::uint64_t>();
        fragment kernel = operator_code();
        kernel.alias("slot_t", slot_type)
            .reader("slot", slot_type, slots)
            .reader("value", op_.accumulator, values);
        kernel.measure(work_.items);
        for (const term* each : {&slots, &values})
            work_.gathers |= std::ranges::any_of(each->structure->slots, &slot::gathered);

        const table_plan plan = plan_table(where_.queue, work_, where_.size, slots_);
        argument_list arguments;
        arguments.add(where_.size).add(plan.stretch).add(slots_);
        if (plan.method == table_method::atomics)
            share_one_table(std::move(kernel), plan, std::move(arguments));
        else
            merge_private_tables(std::move(kernel), plan, std::move(arguments));
    }

private:
    static constexpr std::size_t fan_in = 32;

    fragment operator_code() const { return fragment(op_.code).constant("MARKS", work_.marks); }

    /// No cache line then belongs to two tables.
    std::size_t pitch() const { return round_up(slots_, 128); }

    table_memory room_for(std::size_t tables) const {
        if (tables == 1) return result_;
        return {buffer(where_.queue, tables * pitch() * op_.accumulator->size),
                buffer(where_.queue, work_.marks ? tables * pitch() : 0)};
    }

    void share_one_table(fragment kernel, const table_plan& plan, argument_list arguments) const {
        fill_zero(where_.queue, result_.totals);
        fill_zero(where_.queue, result_.marks);
        kernel.constant("IS_SUM", op_.facts.is_sum)
            .constant("DIRECT", plan.direct)
            .constant("FEW_SLOTS", (slots_ + 1) * warp_threads <= plan.cells)
            .constant("CELLS", plan.cells)
            .include("device/table_atomics.cl");
        arguments.add(plan.windows).add(plan.copy_shift).add(result_.totals).add(result_.marks);
        kernel.launch(where_, plan.launch, "table_atomics", plan.stretches * plan.windows, arguments);
    }

    void merge_private_tables(fragment kernel, const table_plan& plan, argument_list arguments) const {
        const bool in_chunks = plan.method == table_method::chunks;
        std::size_t count = divide_up(plan.stretches, plan.launch.shape.threads);
        table_memory tables = room_for(count);
        kernel.constant("SLOTS", plan.cells)
            .constant("INTERLEAVES", plan.interleaves)
            .include(in_chunks ? "device/table_chunks.cl" : "device/table_threads.cl");
        arguments.add(pitch()).add(tables.totals).add(tables.marks);
        kernel.launch(where_, plan.launch, in_chunks ? "table_chunks" : "table_threads", count, arguments);

        for (; count > 1; count = divide_up(count, fan_in))
            tables = merge(tables, count, plan.launch);
    }

    table_memory merge(const table_memory& tables, std::size_t count, launch_plan plan) const {
        plan.shape = plan.order == schedule::chunks ? tile_shape{.rows = 4096} : tile_shape{.threads = 32};
        const std::size_t fewer = divide_up(count, fan_in);
        table_memory merged = room_for(fewer);

        const type_ref& byte = type_of<std::uint8_t>();
        fragment kernel = operator_code();
        kernel.constant("FAN_IN", fan_in)
            .reader("total", op_.accumulator, buffer_term(op_.accumulator, tables.totals))
            .reader("mark", byte, buffer_term(byte, tables.marks))
            .include("device/merge_tables.cl");
        kernel.launch(
            where_, plan, "merge_tables", fewer * plan.shape.tiles(slots_),
            argument_list().add(count).add(slots_).add(pitch()).add(merged.totals).add(merged.marks));
        return merged;
    }

    const fold_operator& op_;
    const site& where_;
    const table_memory& result_;
    std::size_t slots_;
    table_workload work_;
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

layout tables_for(const layout& items, std::size_t slots) {
    std::vector<std::size_t> sizes(items.parts());
    for (std::size_t part = 0; part < items.parts(); ++part)
        sizes[part] = items.part_size(part) > 0 ? slots : 0;
    return layout::from_sizes(items.queues, sizes);
}

void count_slots(const term& slots, const site& where, const type_ref& type, const buffer& counts) {
    const std::uint8_t one = 1;
    site_table(standard(standard_operator::sum, type), true, where, {counts, {}})
        .fill(slots, {make_literal(type_of<std::uint8_t>(), &one), {}});
}

// Atomics work on unsigned words that start from zero. A sum fits as it is; a minimum or a maximum does once
// the right bits are flipped.
slot_tables::slot_tables(const term& values, const type_ref& type, const function_ref& op, layout shape)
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

std::size_t slot_tables::most_slots() const {
    const table_workload work = workload_of(op_, takes_atomics_);
    std::size_t most = std::numeric_limits<std::size_t>::max();
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        if (shape_.part_size(part) > 0)
            most = std::min(most, most_table_slots(shape_.queues[part], work, shape_.part_size(part)));
    return most;
}

void slot_tables::fill(const term& slots, const layout& sizes) {
    totals_ = vector_storage(op_.accumulator->size, sizes);
    marks_.allocate(sizes);
    for (std::size_t part = 0; part < shape_.parts(); ++part)
        if (sizes.part_size(part) > 0)
            site_table(op_, takes_atomics_, site::of(shape_, part), {totals_.part(part), marks_.part(part)})
                .fill(slots, values_);
}

term slot_tables::marks() const {
    return vector_term(type_of<std::uint8_t>(), marks_);
}

term slot_tables::totals() const {
    const term folded = vector_term(op_.accumulator, totals_);
    return converted(type_, takes_atomics_ && !op_.facts.is_sum ? flipped(folded, flipped_bits_) : folded);
}

} // namespace vex::detail
