// Takes a frontier through one device's edges, step by step, without the host.
//
// A frontier is a queue of vertices. A *tally* packs a count of vertices and a count of their edges into one
// word, so the one atomic addition that finds a vertex its place in the queue also gives the number of edges
// before it. The next step thus starts with the scan that it needs to share out its work by edge.
//
// Each step leaves its tally in a history, where the next one reads it. The host queues a batch of steps and
// reads the history afterwards. A step whose frontier is empty or too large does nothing, and so leaves
// nothing for those behind it.
#pragma once

#include "graph/structure.hpp"
#include "graph/tuning.hpp"
#include "launch/bound_recipe.hpp"

#include <cstdint>

namespace vex::detail {

class frontier_walk {
public:
    frontier_walk(const char* operation, const graph_part& part);

    /// `start` is on the part's device, and has at least one vertex and none twice. The count of steps goes
    /// on from any earlier start.
    void start_from(const vector<vertex_id>& start);

    /// The out-edges of the frontier. Until the first push it is a guess, 1.
    std::size_t edges() const { return edges_; }

    /// Those of the frontiers before it, since the start.
    std::size_t earlier_edges() const { return earlier_edges_; }
    std::size_t steps() const { return step_; }

    /// Runs a batch of steps, for as long as the frontier has at most `most_edges`. `visiting` gives what
    /// kernels/device/push_tiles.cl needs.
    void push(const bound_recipe& visiting, std::size_t most_edges);

    /// The same for frontiers of any size, by one thread of a device that runs chunks.
    void push_alone(const bound_recipe& visiting);

    /// Runs one step. `searching` gives what kernels/parts/pull_level.cl needs.
    void pull(const bound_recipe& searching);

private:
    void make_room(unsigned steps);
    argument_list arguments(unsigned steps_ahead) const;
    bound_recipe with_rows(bound_recipe kernel, const edge_rows& rows) const;
    void launch_push(const bound_recipe& kernel, const push_batch& batch, unsigned steps_ahead) const;
    void run_batch(const bound_recipe& visiting, const push_batch& batch);
    void read_history(unsigned steps, std::size_t most_edges);

    const graph_part& part_;
    std::size_t capacity_; ///< of each queue
    std::uint32_t count_bits_;
    vector<vertex_id> vertices_;    ///< three queues: two frontiers that take turns, and a pull's long rows
    vector<std::uint64_t> through_; ///< the tally of the queue through each of those
    vector<std::uint64_t> history_; ///< for each step, the tallies of its frontier and of its long rows
    std::uint32_t place_ = 0;       ///< of this step in the history
    std::uint32_t step_ = 0;
    std::uint32_t first_push_ = 0; ///< the step after the last pull
    std::size_t edges_ = 0;
    std::size_t earlier_edges_ = 0;
};

} // namespace vex::detail
