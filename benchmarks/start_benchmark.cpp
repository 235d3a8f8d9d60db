// Prints the milliseconds that a context takes to make, and those from then on to the first result of a sort.
// Only a second run finds the kernels in the disk cache.
#include "text_stats/best_device.hpp"

#include <vexil/copy.hpp>
#include <vexil/sort.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>
#include <random>

int main() try {
    using clock = std::chrono::steady_clock;
    const auto milliseconds = [](clock::duration time) {
        return std::chrono::duration<double, std::milli>(time).count();
    };
    std::vector<std::uint32_t> keys(std::size_t{1} << 16);
    std::ranges::generate(keys, std::mt19937(1)); // NOLINT(cert-msc*): runs must be alike

    const clock::time_point start = clock::now();
    const vex::Context device = best_device();
    const clock::time_point created = clock::now();
    vex::vector<std::uint32_t> items(device, keys);
    vex::sort(items);
    vex::copy(items, keys);
    const clock::time_point sorted = clock::now();

    vex::precondition(std::ranges::is_sorted(keys), "the keys are not sorted");
    std::cout << device.device(0).name() << ": the context takes " << milliseconds(created - start)
              << " ms, and the first sort " << milliseconds(sorted - created) << " ms more.\n";
} catch (const std::exception& failure) {
    std::cerr << "start_benchmark: " << failure.what() << '\n';
    return 1;
}
