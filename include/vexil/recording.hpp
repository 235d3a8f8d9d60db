// Calls that are prepared once and then queued many times, at less cost than making them again.
#pragma once

#include <vexil/compiled/algorithms/scalars.hpp>
#include <vexil/operators.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace vex {

/// The work that `record` has noted. Copies share it. It keeps alive the memory that its calls use, and a
/// replay gives the bits that they give.
class recording {
public:
    recording() = default;
    /// @private
    explicit recording(std::shared_ptr<detail::recorded_calls> calls) : calls_(std::move(calls)) {}

    /// Returns once the rounds are queued. Throws if one of its vectors has been resized or swapped.
    void replay(std::size_t rounds = 1) const { detail::replay(calls_.get(), rounds); }

    /// Tests the condition, an expression of device scalars and folds, before each round. Waits, and returns
    /// the number of rounds.
    template <detail::condition Condition>
    std::size_t replay_while(const Condition& condition, std::size_t most_rounds) const {
        return detail::replay_while(
            calls_.get(), [&] { return detail::lower(detail::as_node(condition) != 0); }, most_rounds);
    }

private:
    std::shared_ptr<detail::recorded_calls> calls_;
};

/// Calls the function once, and runs none of its work. Host scalars keep the values that they have now. A
/// call that must wait for a device throws.
template <std::invocable Calls>
[[nodiscard]] recording record(const std::vector<backend::command_queue>& queues, Calls&& calls) {
    return recording(detail::record_calls(queues, [&] { calls(); }));
}

} // namespace vex
