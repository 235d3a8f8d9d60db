#include "graph/tuning.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

constexpr unsigned first_batch = 4;
constexpr std::size_t lone_thread_edges = 8 << 10; // about the time of a launch and a wait
constexpr unsigned pulling_chunk = 8 << 10;

launch_plan plan_walk(const backend::command_queue& queue, const tile_budget& budget) {
    const schedule order = schedule_of(queue);
    const tile_shape wanted = order == schedule::chunks ? tile_shape{1, pulling_chunk} : tile_of(budget);
    const std::optional<tile_shape>& forced = overrides_of(queue).forced_shape;
    const bool is_forced = forced && (order != schedule::chunks || forced->threads == 1);
    return {order, narrowed(is_forced ? *forced : wanted, queue), variant_of(queue)};
}

} // namespace

std::size_t most_edges_to_sort(std::size_t edges) {
    return edges / 20;
}

// Beamer's rule, in which a pull also has to look at every vertex.
std::size_t most_edges_to_push(std::size_t vertices, std::size_t unexplored_edges) {
    return vertices / 2 + unexplored_edges / 12 + 1;
}

push_batch plan_push(const backend::command_queue& queue, std::size_t frontier_edges,
                     std::size_t earlier_steps) {
    constexpr std::size_t any = std::numeric_limits<std::size_t>::max();
    const tile_budget budget = budget_for(queue, tile_use::push);
    const launch_plan plan = plan_walk(queue, budget);
    const std::size_t most_blocks = queue.device().traits().compute_units * budget.blocks_per_unit;
    if (plan.order != schedule::chunks)
        return {plan, most_blocks, clamped(earlier_steps, first_batch, longest_batch), 1, any};

    const std::size_t lone_edges = overrides_of(queue).forced_shape ? plan.shape.rows : lone_thread_edges;
    if (frontier_edges <= lone_edges) return {plan, 1, 1, longest_batch, lone_edges};
    return {plan, std::min(most_blocks, divide_up(2 * frontier_edges, lone_edges)), 1, 1, any};
}

push_batch plan_long_rows(const backend::command_queue& queue) {
    const push_batch batch = plan_push(queue, 0, 0);
    if (batch.plan.order != schedule::chunks) return batch;
    throw error(formatted("traverse: {} cannot run its kernel for long rows in blocks of {} threads",
                          queue.device().name(), warp_threads));
}

launch_plan plan_pull(const backend::command_queue& queue) {
    return plan_walk(queue, budget_for(queue, tile_use::pull));
}

unsigned edges_to_pull_alone(const tile_shape& shape) {
    return 16 * shape.pack;
}

} // namespace vex::detail
