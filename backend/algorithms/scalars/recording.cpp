// Recordings as users know them: recorded work together with its scalars, and loops that the scalars end.
#include "algorithms/scalars/homes.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/recording/replayer.hpp"

#include <vexil/context.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <mutex>
#include <optional>

namespace vex::detail {

struct recorded_round {
    replayer work;
    scalar_list scalars;

    void get_ready() const {
        work.require_unchanged();
        scalar_homes::bring_home(scalars);
    }
};

/// As in kernels/device/decide_round.cl.
struct loop_progress {
    std::uint64_t most_rounds = 0;
    std::uint64_t graph = 0;
    std::uint64_t rounds = 0;
    std::uint64_t goes_on = 0;
};

/// The test of a condition, and the graph that loops under it, if there is one.
struct prepared_loop {
    term condition;
    buffer progress;
    recorded_round test;
    std::unique_ptr<driver::graph> graph{};
};

namespace {

recorded_round record_round(const queue_list& queues, const std::function<void()>& calls) {
    std::optional<work_recorder> log(std::in_place);
    scalar_homes homes(queues);
    calls();
    scalar_list scalars = homes.end_round();
    recorded_round round{replayer(log->finish()), std::move(scalars)};
    log.reset();
    homes.prepare_first_replay();
    return round;
}

enum class steering { by_host, by_device };

prepared_loop record_test(const queue_list& queues, const std::function<term()>& lower_condition,
                          steering by) {
    const buffer progress(queues.front(), sizeof(loop_progress));
    term condition;
    recorded_round test = record_round(queues, [&] {
        condition = lower_condition();
        if (std::ranges::any_of(condition.operands, [](const operand& bound) {
                return bound.vector() != nullptr && bound.is_in_step() && bound.vector()->size() != 1;
            }))
            throw error(
                "replay_while: the condition has a vector; it must be one value, such as a fold of that");
        const scalar_storage holds(type_of<int>(), {queues.front()});
        holds.assign(condition);

        bound_recipe kernel;
        kernel.constant("STEERS_LOOP", by == steering::by_device)
            .reader("condition", type_of<int>(), resident_term(type_of<int>(), holds.shared()->value))
            .include("device/decide_round.cl");
        launch_alone(queues.front(), kernel, "decide_round", argument_list().add(progress));
    });
    return {std::move(condition), progress, std::move(test)};
}

/// Whether the condition is still that of the loop, if its scalars are taken to be at home.
bool still_serves(const prepared_loop& loop, const queue_list& queues,
                  const std::function<term()>& lower_condition) {
    const work_recorder discarded;
    const scalar_homes homes(queues);
    const term condition = lower_condition();
    return std::ranges::none_of(condition.operands, &operand::vector) && are_alike(condition, loop.condition);
}

} // namespace

class recorded_calls {
public:
    recorded_calls(const queue_list& queues, const std::function<void()>& calls)
        : queues_(queues), round_(record_round(queues, calls)) {
        round_.work.capture();
    }

    void replay(std::size_t rounds) try {
        const std::scoped_lock lock(mutex_);
        shared_call("replay", queues_).number("rounds", rounds);
        round_.get_ready();
        round_.work.replay(rounds);
    } catch (const backend::error&) {
        ranks_of(queues_).fail(std::current_exception());
    }

    std::size_t replay_while(const std::function<term()>& condition, std::size_t most_rounds) try {
        require_unrecorded("replay_while");
        const std::scoped_lock lock(mutex_);
        shared_call("replay_while", queues_).number("most rounds", most_rounds);
        round_.get_ready();
        if (!loop_ || !still_serves(*loop_, queues_, condition)) prepare_loop(condition);
        loop_->test.get_ready();

        start_ = {most_rounds, loop_->graph ? loop_->graph->handle() : 0};
        loop_->progress.write_bytes(queues_.front(), 0, sizeof start_, &start_, completion::queued);
        return loop_->graph ? loop_on_device(*loop_) : loop_on_host(*loop_);
    } catch (const backend::error&) {
        ranks_of(queues_).fail(std::current_exception());
    }

private:
    void prepare_loop(const std::function<term()>& condition) {
        loop_.reset();
        const backend::command_queue& queue = queues_.front();
        if (round_.work.sole_queue() == queue && queue.state().stream->has_loops()) {
            loop_ = std::make_unique<prepared_loop>(record_test(queues_, condition, steering::by_device));
            loop_->graph = round_.work.capture_loop(loop_->test.work);
            if (loop_->graph) return;
            loop_.reset();
        }
        loop_ = std::make_unique<prepared_loop>(record_test(queues_, condition, steering::by_host));
    }

    loop_progress progress_of(const prepared_loop& loop) const {
        loop_progress now;
        loop.progress.read_bytes(queues_.front(), 0, sizeof now, &now, completion::blocking);
        return now;
    }

    std::size_t loop_on_device(const prepared_loop& loop) const {
        round_.work.launch_loop(*loop.graph, loop.test.work);
        const std::size_t rounds = progress_of(loop).rounds;
        round_.work.count_launches(rounds);
        loop.test.work.count_launches(rounds + 1);
        return rounds;
    }

    std::size_t loop_on_host(const prepared_loop& loop) const {
        while (true) {
            loop.test.work.replay(1);
            if (const loop_progress now = progress_of(loop); now.goes_on == 0) return now.rounds;
            round_.work.replay(1);
        }
    }

    std::mutex mutex_; ///< the rounds of two threads would meet in the scratch
    queue_list queues_;
    recorded_round round_;
    std::unique_ptr<prepared_loop> loop_; ///< the last that was used
    loop_progress start_;                 ///< a queued copy reads it
};

namespace {

recorded_calls& require_recorded(recorded_calls* calls) {
    if (calls == nullptr) throw error("this recording is empty; make one with vex::record");
    return *calls;
}

} // namespace

std::shared_ptr<recorded_calls> record_calls(const queue_list& queues, const std::function<void()>& calls) {
    if (queues.empty()) throw_no_devices();
    return std::make_shared<recorded_calls>(queues, calls);
}

void replay(recorded_calls* calls, std::size_t rounds) {
    if (const auto count = static_cast<std::ptrdiff_t>(rounds); count < 0)
        throw error(formatted("replay: the number of rounds is {}", count));
    require_recorded(calls).replay(rounds);
}

std::size_t replay_while(recorded_calls* calls, const std::function<term()>& condition,
                         std::size_t most_rounds) {
    return require_recorded(calls).replay_while(condition, most_rounds);
}

} // namespace vex::detail
