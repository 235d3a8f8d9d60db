#include "core/in_parallel.hpp"

#include "core/arithmetic.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <system_error>
#include <thread>
#include <vector>

namespace vex::detail {

void in_parallel(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& work) {
    const std::size_t ranges = divide_up(count, grain);
    std::vector<std::exception_ptr> failures(ranges);
    std::atomic<std::size_t> next = 0;
    const auto take_ranges = [&] {
        for (std::size_t range = next++; range < ranges; range = next++) {
            try {
                work(range * grain, std::min(count, (range + 1) * grain));
            } catch (...) {
                failures[range] = std::current_exception();
                next = ranges;
            }
        }
    };

    std::vector<std::jthread> threads;
    try {
        while (threads.size() + 1 < ranges && threads.size() + 1 < std::thread::hardware_concurrency())
            threads.emplace_back(take_ranges);
    } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do the same work
    }
    take_ranges();
    threads.clear();

    for (const std::exception_ptr& failure : failures)
        if (failure) std::rethrow_exception(failure);
}

} // namespace vex::detail
