#include "graph/frontier_walk.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/element_index.hpp>
#include <vexil/scan.hpp>
#include <vexil/views/permutation.hpp>

#include <bit>

namespace vex::detail {
namespace {

constexpr std::size_t queues_of_walk = 3;
constexpr std::size_t tallies_per_step = 2;
constexpr std::size_t history_steps = std::size_t{4} * longest_batch;
constexpr std::size_t tally_bytes = sizeof(std::uint64_t);

std::uint32_t bits_for_count(const char* operation, const graph_part& part) {
    require_wide_atomics(operation, part.queues);
    const auto bits = static_cast<std::uint32_t>(std::bit_width(part.known_vertices() | 1));
    if (part.edges() >> (64 - bits) != 0)
        throw error(formatted("{}: {} vertices and {} edges on one device are too many; the two numbers must "
                              "fit in 64 bits together",
                              operation, part.known_vertices(), part.edges()));
    return bits;
}

} // namespace

frontier_walk::frontier_walk(const char* operation, const graph_part& part)
    : part_(part), capacity_(part.known_vertices()), count_bits_(bits_for_count(operation, part)),
      vertices_(part.queues, queues_of_walk * capacity_), through_(part.queues, vertices_.size()),
      history_(part.queues, tallies_per_step * history_steps) {}

void frontier_walk::start_from(const vector<vertex_id>& start) {
    step_ += step_ % 2; // even steps read the first queue
    first_push_ = step_;
    place_ = 0;
    edges_ = 1;
    earlier_edges_ = 0;

    const auto offsets = raw_pointer(part_.out.offsets);
    inclusive_scan(((offsets[unchecked(start + 1)] - offsets[unchecked(start)]) << count_bits_) + 1,
                   subrange(through_, 0, start.size()));
    subrange(vertices_, 0, start.size()) = start;
    history_ = if_else(element_index() == 0, raw_pointer(through_)[unchecked(start.size() - 1)], 0);
}

void frontier_walk::make_room(unsigned steps) {
    if (place_ + steps < history_steps) return;
    vector<std::uint64_t> fresh(part_.queues, history_.size());
    fresh.clear();
    copy_bytes(part_.queue(), history_(), tallies_per_step * place_ * tally_bytes, fresh(), 0, tally_bytes);
    history_.swap(fresh);
    place_ = 0;
}

argument_list frontier_walk::arguments(unsigned steps_ahead) const {
    argument_list list;
    list.add(vertices_()).add(through_()).add(history_()).add(capacity_).add(count_bits_);
    list.add(step_ + steps_ahead).add(place_ + steps_ahead);
    return list;
}

bound_recipe frontier_walk::with_rows(bound_recipe kernel, const edge_rows& rows) const {
    kernel.reader("offset", type_of<std::uint64_t>(), lower(as_node(rows.offsets)))
        .reader("end", type_of<std::uint32_t>(), lower(as_node(rows.ends)))
        .reader("out_offset", type_of<std::uint64_t>(), lower(as_node(part_.out.offsets)));
    return kernel;
}

void frontier_walk::launch_push(const bound_recipe& kernel, const push_batch& batch,
                                unsigned steps_ahead) const {
    const bool in_chunks = batch.plan.order == schedule::chunks;
    argument_list list = arguments(steps_ahead);
    list.add(batch.most_edges);
    if (in_chunks) list.add(batch.steps_per_launch);

    bound_recipe launched = kernel;
    launched.include(in_chunks ? "device/push_chunks.cl" : "device/push_tiles.cl");
    launched.launch({part_.queue(), 0, 0, 0}, batch.plan, in_chunks ? "push_chunks" : "push_tiles",
                    batch.blocks, list);
}

void frontier_walk::read_history(unsigned steps, std::size_t most_edges) {
    std::vector<std::uint64_t> tallies(tallies_per_step * steps + 1);
    history_().read(part_.queue(), tallies_per_step * place_, tallies.size(), tallies.data(), true);
    for (unsigned done = 0;; ++done, ++step_, ++place_) {
        edges_ = tallies[tallies_per_step * done] >> count_bits_;
        if (done == steps || edges_ == 0 || edges_ > most_edges) return;
        earlier_edges_ += edges_;
    }
}

void frontier_walk::run_batch(const bound_recipe& visiting, const push_batch& batch) {
    const unsigned steps = batch.launches * batch.steps_per_launch;
    make_room(steps);

    const bound_recipe kernel = with_rows(visiting, part_.out).constant("LONG_ROWS", 0);
    for (unsigned launch = 0; launch < batch.launches; ++launch)
        launch_push(kernel, batch, launch);
    read_history(steps, batch.most_edges);
}

void frontier_walk::push(const bound_recipe& visiting, std::size_t most_edges) {
    within_block_limits([&] {
        push_batch batch = plan_push(part_.queue(), edges_, step_ - first_push_);
        batch.most_edges = std::min(batch.most_edges, most_edges);
        run_batch(visiting, batch);
    });
}

void frontier_walk::push_alone(const bound_recipe& visiting) {
    run_batch(visiting, plan_lone_push(part_.queue()));
}

void frontier_walk::pull(const bound_recipe& searching) {
    make_room(1);
    bound_recipe rows = with_rows(searching, part_.in);
    rows.include("parts/pull_level.cl");

    const bool leaves_long_rows = within_block_limits([&] {
        const launch_plan plan = plan_pull(part_.queue());
        const bool in_chunks = plan.order == schedule::chunks;
        bound_recipe kernel = rows;
        kernel.constant("EDGES_ALONE", edges_to_pull_alone(plan.shape))
            .include(in_chunks ? "device/pull_chunks.cl" : "device/pull_tiles.cl");
        const std::size_t tile = std::size_t{plan.shape.threads} * plan.shape.rows;
        kernel.launch({part_.queue(), 0, 0, 0}, plan, in_chunks ? "pull_chunks" : "pull_tiles",
                      divide_up(capacity_, tile), arguments(0));
        return !in_chunks;
    });

    rows.constant("LONG_ROWS", 1);
    if (leaves_long_rows) within_block_limits([&] { launch_push(rows, plan_long_rows(part_.queue()), 0); });
    read_history(1, edges_);
    first_push_ = step_;
}

} // namespace vex::detail
