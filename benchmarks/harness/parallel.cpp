#include "harness/parallel.hpp"

#include <algorithm>
#include <thread>
#include <vector>

namespace bench {

void for_ranges(std::size_t size, const std::function<void(std::size_t, std::size_t)>& work) {
    constexpr std::size_t least_range = std::size_t{1} << 18;
    const std::size_t cores = std::max(std::thread::hardware_concurrency(), 1U);
    const std::size_t range = std::max(size / cores + 1, least_range);

    std::vector<std::jthread> threads;
    for (std::size_t begin = range; begin < size; begin += range)
        threads.emplace_back(work, begin, std::min(begin + range, size));
    work(0, std::min(range, size));
}

} // namespace bench
