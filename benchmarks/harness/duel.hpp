// Times two ways of asking Vexil for the same work.
#pragma once

#include <vexil/context.hpp>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <functional>

/// The median microseconds of each call. They take turns.
inline std::array<double, 2> duel(const vex::Context& device,
                                  const std::array<std::function<void()>, 2>& calls, int calls_per_turn = 4) {
    constexpr std::size_t rounds = 11;
    std::array<std::array<double, rounds>, 2> times{};
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t k = 0; k < calls.size(); ++k) {
            const auto start = std::chrono::steady_clock::now();
            for (int call = 0; call < calls_per_turn; ++call)
                calls[k]();
            device.finish();
            const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
            times[k][round] = time.count() / calls_per_turn;
        }
    }
    for (auto& each : times)
        std::ranges::sort(each);
    return {times[0][rounds / 2], times[1][rounds / 2]};
}
