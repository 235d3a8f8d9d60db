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
constexpr unsigned moving_chunk = 64;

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

push_batch plan_lone_push(const backend::command_queue& queue) {
    push_batch batch = plan_push(queue, 0, 0);
    batch.most_edges = std::numeric_limits<std::size_t>::max();
    return batch;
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

// A GPU takes a graph that is smaller than one phase at once, since its steps cost more than their edges.
bool keeps_piles(const backend::command_queue& queue, std::size_t edges) {
    const bool is_worth_it = schedule_of(queue) == schedule::chunks || edges > edges_of_phase(queue, 0);
    return is_worth_it && queue.device().traits().has_doubles;
}

// Enough to pay for the launches that sift the pile, and for its entries. It has not been tuned on a GPU.
std::size_t edges_of_phase(const backend::command_queue& queue, std::size_t piled) {
    if (const auto& forced = overrides_of(queue).forced_shape) return forced->rows + piled;
    const std::size_t units =
        schedule_of(queue) == schedule::chunks ? 1 : queue.device().traits().compute_units;
    return units * lone_thread_edges + 6 * piled;
}

// A small graph does so at once, which saves compiling the kernel that reads them where they are.
bool is_worth_ordering_lengths(std::size_t visits, std::size_t edges) {
    return edges <= 32 * visits + (std::size_t{1} << 16);
}

double first_width(double typical_length, std::size_t vertices, std::size_t edges) {
    return 2 * typical_length * static_cast<double>(vertices) / static_cast<double>(edges);
}

// A width that grows leaps to the gap, in case the values are on another scale than the lengths.
double next_width(double width, double gap, std::size_t visited, std::size_t wanted) {
    const double factor =
        std::clamp(static_cast<double>(wanted) / static_cast<double>(visited + 1), 0.125, 4.0);
    return std::clamp(factor * (factor == 4 ? std::max(width, gap) : width),
                      std::numeric_limits<double>::min(), std::numeric_limits<double>::max());
}

launch_plan plan_vertex_chunks(const backend::command_queue& queue) {
    return plan_pull(queue);
}

launch_plan plan_searches(const backend::command_queue& queue) {
    return plan_walk(queue, budget_for(queue, tile_use::push));
}

// Their arrays may take a quarter of the memory.
std::size_t searches_at_once(const backend::command_queue& queue, std::size_t vertices) {
    constexpr std::size_t bytes_per_vertex = 32;
    const device_traits& device = queue.device().traits();
    const std::size_t per_unit =
        schedule_of(queue) == schedule::chunks ? 1 : budget_for(queue, tile_use::push).blocks_per_unit;
    return std::clamp<std::size_t>(device.memory_bytes / 4 / (bytes_per_vertex * vertices), 1,
                                   device.compute_units * per_unit);
}

// Enough that the blocks end at about the same time, and few enough to show progress.
std::size_t searches_per_launch(const backend::command_queue& queue, std::size_t vertices,
                                std::size_t edges) {
    constexpr std::size_t edges_per_block = 1 << 24;
    return searches_at_once(queue, vertices) * divide_up(edges_per_block, vertices + edges);
}

launch_plan plan_moves(const backend::command_queue& queue) {
    launch_plan plan = plan_searches(queue);
    plan.shape = {plan.shape.threads,
                  plan.order == schedule::chunks ? std::min(plan.shape.rows, moving_chunk) : 1};
    return plan;
}

} // namespace vex::detail
