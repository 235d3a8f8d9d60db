#include "harness/race.hpp"

#include <algorithm>
#include <chrono>
#include <exception>
#include <utility>

namespace bench {

namespace {

using clock = std::chrono::steady_clock;

/// A turn repeats a short call for this long.
constexpr std::chrono::milliseconds least_turn{2};

/// A call this long hardly feels what ran before it.
constexpr std::chrono::milliseconds long_call{100};

/// One library's progress through a race. An exception puts it out, and the others go on.
class lane {
public:
    lane(const library& entrant, const workload& work) {
        guarded([&] {
            contender_ = entrant.enter(work);
            if (!contender_) return;
            contender_->restore();
            const memory_use cold = memory();
            contender_->run();
            warm_ = memory();
            outcome_.scratch_bytes = warm_.bytes - cold.bytes;
        });
    }

    /// Untimed calls first take the device, its caches and its cores over from the last library.
    void take_turn(clock::duration warm_up) {
        if (!contender_) return;
        guarded([&] {
            const clock::time_point warm = clock::now() + warm_up;
            if (samples_.empty() || samples_.back() < long_call) call();
            while (clock::now() < warm)
                call();
            const clock::time_point deadline = clock::now() + least_turn;
            do {
                samples_.push_back(call());
            } while (clock::now() < deadline);
        });
    }

    outcome finish() {
        if (!contender_) return outcome_;
        guarded([&] {
            outcome_.warm_allocations = memory().allocations - warm_.allocations;
            contender_->poison();
            call();
            if (!contender_->is_right()) outcome_.failure = "wrong result";
            std::ranges::sort(samples_);
            outcome_.microseconds =
                samples_[samples_.size() / 2] / std::chrono::duration<double, std::micro>(1);
        });
        return outcome_;
    }

private:
    clock::duration call() {
        contender_->restore();
        const clock::time_point start = clock::now();
        contender_->run();
        return clock::now() - start;
    }

    memory_use memory() const { return contender_->memory ? contender_->memory() : memory_use{}; }

    template <class Step>
    void guarded(Step step) {
        try {
            step();
        } catch (const std::exception& failure) {
            outcome_.failure = failure.what();
            contender_.reset();
        }
    }

    std::optional<contender> contender_;
    std::vector<clock::duration> samples_;
    memory_use warm_;
    outcome outcome_;
};

} // namespace

std::vector<outcome> race(const std::vector<library>& libraries, const workload& work, int rounds,
                          std::chrono::milliseconds warm_up) {
    std::vector<lane> lanes;
    lanes.reserve(libraries.size());
    for (const library& entrant : libraries)
        lanes.emplace_back(entrant, work);

    for (int round = 0; round < rounds; ++round)
        for (lane& each : lanes)
            each.take_turn(warm_up);

    std::vector<outcome> outcomes(lanes.size());
    std::ranges::transform(lanes, outcomes.begin(), &lane::finish);
    return outcomes;
}

} // namespace bench
