// Queues to test on, and the ways in which work is laid out on them.
#pragma once

#include "launch/schedule.hpp"
#include "support/backends.hpp"

#include <vexil/context.hpp>

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace test {

using queue_list = std::vector<vex::command_queue>;

/// Up to three new queues, each in another of the contexts that all tests share, so that kernels are
/// compiled once. If there are too few devices, contexts share one.
queue_list make_queues(std::size_t count = 1);

/// As make_queues, with one queue per weight.
queue_list make_weighted_queues(const std::vector<double>& weights);

/// A queue in a context of its own, which has compiled nothing yet.
vex::command_queue make_cold_queue();

/// A queue on the test device, which claims to have only this much shared memory.
vex::command_queue make_queue_with_shared_memory(std::size_t bytes);

/// Makes the tests share these contexts, which may be those of three MPI ranks.
void replace_shared_contexts(std::vector<vex::backend::context> contexts);

/// Oclgrind corrupts its heap if it is called while statics are being destroyed.
void release_shared_contexts();

/// The precondition of cases that need blocks of several threads. CTest runs them through OpenCL.
bool has_tiles(unsigned long test_unit = 0);

/// How often to repeat a launch: `wanted` times, or twice if VEXIL_TEST_BRIEF is set.
int repetitions(int wanted);

/// A schedule and a shape to force on the engines. The default forces nothing.
struct plan {
    std::string name = "the device's own schedule";
    vex::detail::overrides choices{};

    queue_list applied_to(queue_list queues) const;
};

using plan_list = std::vector<plan>;

// Each list has every schedule; on NVIDIA devices, with and without the kernel files that only they can run.
plan_list tuned_shapes(const vex::device& device = make_queues()[0].device());
plan_list small_shapes(const vex::device& device = make_queues()[0].device());
plan_list all_shapes();

using test_body = std::function<void(const queue_list&)>;

/// Runs `body` under each plan, on one new queue.
void for_each_plan(const plan_list& plans, const test_body& body);

/// Runs `body` under each plan: on one, two and three new queues, and on three whose second gets no items.
void for_each_layout(const plan_list& plans, const test_body& body);
void for_each_layout(const test_body& body);

/// Runs `body` with sizes at the edges of partitions, of tiles, and of 32 and 1,024 tiles.
void for_each_size(const queue_list& queues, const std::function<void(std::size_t)>& body);

} // namespace test
