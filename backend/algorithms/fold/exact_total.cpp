#include "algorithms/fold/exact_total.hpp"

#include "algorithms/each/for_each.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/groups/bins_tuning.hpp"
#include "runtime/exchange/exchange.hpp"
#include "runtime/exchange/ranks.hpp"
#include "terms/formula.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

std::size_t tally_digits(const exact_rule& rule) {
    return 2 * rule.accumulator()->fields.front().count();
}

std::size_t tally_bytes(const exact_rule& rule) {
    return (2 * tally_digits(rule) + 2) * sizeof(std::uint32_t);
}

/// Blocks go through many tiles, as those of a long fold along an axis do, and so take that budget.
void launch_tally(const bound_recipe& kernel, const type_info& real, const work_range& where,
                  const buffer& tally) {
    constexpr std::size_t shortest_cpu_stretch = std::size_t{32} << 10;
    constexpr std::size_t longest_stretch = std::size_t{1} << 30;
    workload work{.widest_item = real.size, .accumulator = real.size};
    kernel.measure(work);
    const tile_budget budget = budget_for(where.queue, tile_use::axis_fold);
    launch_plan plan = plan_stream(where.queue, work, budget.threads, budget.thread_bytes);
    const bool in_chunks = plan.order == schedule::chunks;
    if (in_chunks) plan.shape.rows = 4;

    const std::size_t blocks = where.queue.device().traits().compute_units * budget.blocks_per_unit;
    const std::size_t stretch = round_up(
        std::clamp(divide_up(where.size, blocks), in_chunks ? shortest_cpu_stretch : 1, longest_stretch),
        plan.shape.items());
    kernel.launch(where, plan, "tally_items", divide_up(where.size, stretch),
                  argument_list().add(where.size).add(static_cast<std::uint32_t>(stretch)).add(tally));
}

/// One for each partition that has items.
vector_storage tallies_of(const exact_rule& rule, const term& items, const layout& shape) {
    bound_recipe kernel;
    kernel.alias("real_t", rule.real())
        .constant("IS_DOUBLE", rule.real()->size == sizeof(double))
        .constant("DIGITS", tally_digits(rule))
        .reader("value", rule.real(), items)
        .include("device/tally_items.cl");

    std::vector<buffer> tallies(shape.parts());
    for_each_own_part(shape.queues, [&](std::size_t part) {
        const work_range where = work_range::of(shape, part);
        if (where.size == 0) return;
        tallies[part] = buffer(where.queue, tally_bytes(rule));
        fill_zero(where.queue, tallies[part]);
        within_block_limits([&] { launch_tally(kernel, *rule.real(), where, tallies[part]); });
    });
    return as_totals(std::move(tallies), tally_bytes(rule), shape);
}

} // namespace

vector_storage exact_total(const exact_rule& rule, const term& items, const layout& shape, const void* init,
                           const queue_list& queues, backend::mem_flags flags) {
    const vector_storage own = tallies_of(rule, items, shape);
    const vector_storage all =
        queues.size() == 1 && queues == shape.queues ? own : share_with_all(own, queues);

    constexpr std::uint64_t zero = 0;
    vector_storage totals(rule.real()->size);
    totals.allocate(layout::from_sizes(queues, std::vector<std::size_t>(queues.size(), 1)), nullptr, flags);
    for_each_own_part(queues, [&](std::size_t part) {
        const term rounded =
            apply_function(rule.function("exact_rounded_tallies"),
                           {address_term(buffer_term(type_of<std::uint32_t>(), all.part(part))),
                            scalar_of(static_cast<std::uint32_t>(own.size())),
                            scalar_term(rule.real(), init != nullptr ? init : &zero)});
        for_each({queues[part], 0, 0, 1}, buffer_term(rule.real(), totals.part(part)), rounded,
                 item_weight::heavy);
    });
    return totals;
}

} // namespace vex::detail
