// Queues recorded work again: as a graph if it is all on one queue whose driver has them, or else step by
// step.
#pragma once

#include "runtime/recording/recorder.hpp"

#include <memory>
#include <optional>

namespace vex::detail {

class replayer {
public:
    explicit replayer(work_log log) : log_(std::move(log)) {}

    /// Makes the graphs that replay() uses, if there can be any.
    void capture();

    /// A graph for launch_loop(), or null. `test` must outlive it.
    std::unique_ptr<driver::graph> capture_loop(const replayer& test) const;

    /// The queue of all the steps, if a graph could hold them.
    std::optional<backend::command_queue> sole_queue() const;

    /// Throws if a vector has parted from its memory.
    void require_unchanged() const;

    /// While the thread records, the steps go to that recording.
    void replay(std::size_t rounds) const;

    void launch_loop(const driver::graph& loop, const replayer& test) const;

    /// For the rounds that a loop turns out to have run.
    void count_launches(std::size_t rounds) const;

private:
    driver::stream_work all_steps() const;
    void claim_memory() const;
    void expect_reports() const;

    work_log log_;
    std::unique_ptr<driver::graph> one_round_;
    std::unique_ptr<driver::graph> several_rounds_;
    std::size_t several_ = 1;
};

} // namespace vex::detail
