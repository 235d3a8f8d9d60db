#include "graph/tuning.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <limits>

namespace vex::detail {
namespace {

// Measured on an H100 with the graph benchmark.
constexpr unsigned pushing_threads = 256;
constexpr unsigned pushing_blocks_per_unit = 8;
constexpr tile_shape pulling_tile{.threads = 128, .rows = 2, .pack = 2};

constexpr unsigned first_batch = 4;
constexpr std::size_t lone_thread_edges = 8 << 10; // about the time of a launch and a wait
constexpr unsigned pulling_chunk = 8 << 10;

launch_plan plan_walk(const backend::command_queue& queue, tile_shape tile) {
    const schedule order = schedule_of(queue);
    tile.threads = clamped(queue.device().traits().max_threads, warp_threads, tile.threads);
    const tile_shape wanted = order == schedule::chunks ? tile_shape{1, pulling_chunk} : tile;
    return {order, overrides_of(queue).forced_shape.value_or(wanted), variant_of(queue)};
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
    const launch_plan plan = plan_walk(queue, {.threads = pushing_threads});
    const std::size_t most_blocks = queue.device().traits().compute_units * pushing_blocks_per_unit;
    if (plan.order != schedule::chunks)
        return {plan, most_blocks, clamped(earlier_steps, first_batch, longest_batch), 1, any};

    const std::size_t lone_edges = overrides_of(queue).forced_shape ? plan.shape.rows : lone_thread_edges;
    if (frontier_edges <= lone_edges) return {plan, 1, 1, longest_batch, lone_edges};
    return {plan, std::min(most_blocks, divide_up(2 * frontier_edges, lone_edges)), 1, 1, any};
}

launch_plan plan_pull(const backend::command_queue& queue) {
    return plan_walk(queue, pulling_tile);
}

unsigned edges_to_pull_alone(const tile_shape& shape) {
    return 16 * shape.pack;
}

} // namespace vex::detail
