#include <vexil/partition.hpp>

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "runtime/exchange/shared_call.hpp"
#include "runtime/queues/state.hpp"

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/compiled/runtime/vector_storage.hpp>
#include <vexil/context.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace vex {
namespace {

using weigher = std::function<double(const backend::command_queue&)>;

std::mutex weigher_mutex;

weigher& chosen_weigher() {
    static detail::immortal<weigher> chosen{device_vector_perf};
    return *chosen;
}

} // namespace

double detail::weight_of(const backend::command_queue& queue) {
    std::unique_lock lock(weigher_mutex);
    if (const auto known = queue.state().weight) return *known;
    const weigher weigh = chosen_weigher();

    // The user's function may itself make vectors.
    lock.unlock();
    const double weight = weigh(queue);
    if (!std::isfinite(weight) || weight < 0)
        throw error(detail::formatted("set_partitioning: the weight of {} must be finite and not negative",
                                      queue.device().name()));
    lock.lock();
    return queue.state().weight.emplace(queue.state().weight.value_or(weight));
}

void set_partitioning(std::function<double(const backend::command_queue&)> weight) {
    const std::scoped_lock lock(weigher_mutex);
    chosen_weigher() = weight ? std::move(weight) : device_vector_perf;
}

double equal_weights(const backend::command_queue&) {
    return 1;
}

double device_vector_perf(const backend::command_queue& queue) {
    // A GPU's multiprocessor draws about twice the memory bandwidth of a CPU's core.
    return static_cast<double>(queue.device().multiprocessor_count()) * (is_cpu(queue) ? 1 : 2);
}

std::vector<std::size_t> partition(std::size_t size, const std::vector<backend::command_queue>& queues) {
    constexpr std::size_t boundary = 16;
    if (queues.empty()) detail::throw_no_devices();
    if (queues.size() == 1) return {0, size};

    std::vector<long double> shares(queues.size());
    std::ranges::transform(queues, shares.begin(), detail::weight_of);
    std::partial_sum(shares.begin(), shares.end(), shares.begin());
    if (shares.back() == 0)
        throw error("set_partitioning: every device has the weight 0; one must be positive");

    std::vector<std::size_t> offsets{0};
    for (const long double share : shares) {
        const auto exact = static_cast<std::size_t>(size * share / shares.back());
        offsets.push_back(share == shares.back() ? size : std::min(size, detail::round_up(exact, boundary)));
    }
    return offsets;
}

detail::layout detail::layout::share(const queue_list& queues, std::size_t size) {
    enter_size(queues, size);
    return {queues, partition(size, queues)};
}

detail::layout detail::layout::from_sizes(const queue_list& queues, const std::vector<std::size_t>& sizes) {
    layout shape{queues, std::vector<std::size_t>(sizes.size() + 1)};
    std::partial_sum(sizes.begin(), sizes.end(), shape.offsets.begin() + 1);
    return shape;
}

} // namespace vex
