#include "runtime/recording/replayer.hpp"

#include "runtime/exchange/ranks.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

// A GPU pauses between two graphs for longer than between two of their kernels, so short rounds are also
// captured several at a time, up to this many steps.
constexpr std::size_t steps_per_graph = 40;

void claim_memory_of(const work_log::step& step) {
    for (const auto& [memory, user, kind] : step.uses)
        memory->for_use_on(*user, kind);
}

} // namespace

std::optional<backend::command_queue> replayer::sole_queue() const {
    if (log_.steps.empty()) return std::nullopt;
    const backend::command_queue& queue = log_.steps.front().queue;
    const auto suits = [&](const work_log::step& step) {
        return step.queue == queue && step.kind != step_kind::outside_graphs;
    };
    if (!std::ranges::all_of(log_.steps, suits) || ranks_of(queue).size() > 1) return std::nullopt;
    return queue;
}

driver::stream_work replayer::all_steps() const {
    return [this](driver::stream& stream) {
        for (const work_log::step& step : log_.steps)
            step.issue(stream);
    };
}

void replayer::capture() {
    const auto queue = sole_queue();
    if (!queue) return;
    driver::stream& stream = *queue->state().stream;
    one_round_ = stream.capture(all_steps(), 1);
    several_ = steps_per_graph / log_.steps.size();
    if (one_round_ && several_ > 1) several_rounds_ = stream.capture(all_steps(), several_);
}

std::unique_ptr<driver::graph> replayer::capture_loop(const replayer& test) const {
    const auto queue = sole_queue();
    if (!queue || test.sole_queue() != queue) return nullptr;
    return queue->state().stream->capture_loop(test.all_steps(), all_steps());
}

void replayer::require_unchanged() const {
    for (const vector_watch& watch : log_.vectors)
        watch.require_unchanged("replay");
    for (const work_log::check& check : log_.checks)
        check("replay");
}

void replayer::replay(std::size_t rounds) const {
    if (work_recorder* const outer = work_recorder::current()) {
        for (; rounds > 0; --rounds)
            outer->add(log_);
        return;
    }

    if (one_round_) {
        claim_memory();
        driver::stream& stream = *log_.steps.front().queue.state().stream;
        std::size_t left = rounds;
        for (; several_rounds_ && left >= several_; left -= several_)
            several_rounds_->launch(stream);
        for (; left > 0; --left)
            one_round_->launch(stream);
    } else {
        for (std::size_t round = 0; round < rounds; ++round) {
            for (const work_log::step& step : log_.steps) {
                claim_memory_of(step);
                step.issue(*step.queue.state().stream);
            }
        }
    }
    expect_reports();
    count_launches(rounds);
}

void replayer::launch_loop(const driver::graph& loop, const replayer& test) const {
    claim_memory();
    test.claim_memory();
    loop.launch(*log_.steps.front().queue.state().stream);
    expect_reports();
}

void replayer::count_launches(std::size_t rounds) const {
    for (const work_log::step& step : log_.steps)
        if (step.kind == step_kind::launch) step.queue.state().launches += rounds;
}

void replayer::claim_memory() const {
    std::ranges::for_each(log_.steps, claim_memory_of);
}

void replayer::expect_reports() const {
    for (const work_log::step& step : log_.steps)
        step.queue.state().indices.expect();
}

} // namespace vex::detail
