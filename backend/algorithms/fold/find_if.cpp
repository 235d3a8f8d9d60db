// Each partition looks for its own first item, and the least of their indices is the result.
#include "algorithms/each/operands.hpp"
#include "algorithms/fold/fold_pass.hpp"
#include "algorithms/fold/reduce_engine.hpp"
#include "algorithms/groups/bins_tuning.hpp"
#include "algorithms/scalars/scalar_state.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/compaction.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

fold_operator least_index() {
    const type_ref& index = type_of<std::uint64_t>();
    return plain_operator(index, make_operator(standard_operator::minimum, index));
}

/// The items for one ticket: enough to repay its atomic, and so many that the tickets fit a word.
std::size_t ticket_stretch(const work_range& where, const launch_plan& plan) {
    constexpr std::size_t on_cpu = std::size_t{16} << 10;
    const auto& forced = overrides_of(where.queue).forced_shape;
    const std::size_t wanted = forced ? forced->items() : plan.order == schedule::chunks ? on_cpu : 1;
    return round_up(std::max(wanted, divide_up(where.size, std::size_t{1} << 31)), plan.shape.items());
}

/// Each block's result, as a 64-bit index in the whole input, or `missing`.
buffer search_by_blocks(const term& condition, const work_range& where, std::size_t missing) {
    // These are chosen to keep a GPU's memory busy, and have not been measured.
    constexpr unsigned gpu_threads = 256;
    constexpr unsigned thread_bytes = 64;
    constexpr std::size_t blocks_per_unit = 8;

    const term items = storable(condition);
    bound_recipe kernel;
    kernel.alias("condition_t", items.type())
        .reader("condition", items.type(), items)
        .include("device/find_first.cl");
    workload work{.accumulator = items.type()->size};
    kernel.measure(work);

    const launch_plan plan = plan_stream(where.queue, work, gpu_threads, thread_bytes);
    const std::size_t stretch = ticket_stretch(where, plan);
    const std::size_t stretches = divide_up(where.size, stretch);
    const std::size_t blocks =
        std::min(stretches, where.queue.device().traits().compute_units * blocks_per_unit);

    const buffer counter(where.queue, sizeof(std::uint32_t));
    fill_zero(where.queue, counter);
    buffer results(where.queue, blocks * sizeof(std::uint64_t));
    argument_list arguments;
    arguments.add(where.size).add(stretch).add(static_cast<std::uint32_t>(stretches));
    arguments.add(where.offset).add(missing).add(counter).add(results);
    kernel.launch(where, plan, "find_first", blocks, arguments);
    return results;
}

/// The result of each of this rank's partitions that has items.
std::vector<buffer> first_by_partition(const term& condition, const layout& shape, backend::mem_flags flags) {
    std::vector<buffer> firsts(shape.parts());
    for_each_own_part(shape.queues, [&](std::size_t part) {
        const work_range where = work_range::of(shape, part);
        if (where.size == 0) return;
        const buffer results =
            within_block_limits([&] { return search_by_blocks(condition, where, shape.size()); });
        firsts[part] =
            reduce_range(fold_of_values(least_index(), buffer_term(type_of<std::uint64_t>(), results)),
                         where.resized(results.bytes() / sizeof(std::uint64_t)), flags);
    });
    return firsts;
}

} // namespace

std::size_t find_if(term condition) {
    const layout shape = layout_finder("find_if").input("condition", condition).find();
    if (shape.size() == 0) return 0;
    require_unrecorded();

    const vector_storage firsts =
        as_totals(first_by_partition(condition, shape, awaited_result), sizeof(std::uint64_t), shape);
    std::vector<std::uint64_t> host(firsts.size());
    firsts.read(0, host.size(), host.data(), completion::blocking, shape.queues);
    return std::ranges::min(host);
}

void find_if(term condition, const scalar_storage& index) {
    const layout shape = layout_finder("find_if").input("condition", condition).find(index.queues());
    require_indices_below("find_if", *index.shared()->type, shape.size() + 1);
    if (index.queues().empty()) index.shared()->queues = shape.queues;
    if (shape.size() == 0) return index.assign(scalar_of(std::uint64_t{0}));
    index.assign(fold_on_each(least_index(), first_by_partition(condition, shape, backend::MEM_READ_WRITE),
                              shape, index.queues()));
}

} // namespace vex::detail
