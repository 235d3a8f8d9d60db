#include "mapreduce/setting.hpp"

#include "algorithms/each/records.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "runtime/memory/pool.hpp"
#include "runtime/queues/state.hpp"

#include <vexil/compiled/algorithms/views.hpp>

#include <algorithm>

namespace vex::detail::mapreduce {
namespace {

constexpr std::size_t least_budget = std::size_t{64} << 10;

// Beside a batch, a device holds the records kept so far, their copies, and scratch.
constexpr std::size_t batches_in_budget = 9;
constexpr std::size_t batches_in_device = 16;

// Batch after batch uses the same buffers. With fewer in the pool, each would be faulted in anew.
constexpr std::size_t batches_in_pool = 6;

// Larger batches gain a CPU nothing, and each new page of memory costs it a fault.
constexpr std::size_t largest_cpu_batch = std::size_t{256} << 20;
constexpr std::size_t largest_batch = std::size_t{4} << 30;

// A merge reads one page too many of each run, which this keeps to a quarter of a batch.
constexpr std::size_t pages_in_batch = 4 * most_merged_runs;
constexpr std::size_t smallest_page = 256;
constexpr std::size_t page_in_memory = std::size_t{16} << 10;

} // namespace

job_setting::job_setting(const char* name, queue_list on, std::optional<streaming_options> limits)
    : operation(name), all_queues(std::move(on)), ranks(ranks_of(all_queues)), files(std::move(limits)),
      batch_bytes(largest_batch), page_bytes(page_in_memory) {
    own_devices own(operation, all_queues);
    queues = std::move(own.queues);
    first_device = own.first;
    for (const backend::command_queue& queue : queues) {
        const device_traits& device = queue.device().traits();
        batch_bytes =
            std::min({batch_bytes, device.memory_bytes / batches_in_device, device.max_buffer_bytes / 2,
                      device.is_host() ? largest_cpu_batch : largest_batch});
    }
    if (!files) return;
    if (files->memory < least_budget)
        throw error(formatted("{}: the memory budget is {} bytes; the least is {}", operation, files->memory,
                              least_budget));
    batch_bytes = std::min(batch_bytes, files->memory / batches_in_budget / queues.size());
    page_bytes = std::max(batch_bytes / pages_in_batch, smallest_page);
}

void job_setting::for_each_device(const std::function<void(std::size_t)>& work) const {
    in_parallel(queues.size(), 1, [&](std::size_t device, std::size_t) { work(device); });
}

std::vector<std::size_t> job_setting::shares_of_ranks(std::size_t bytes) const {
    const layout shape = layout::share(all_queues, bytes);
    std::vector<std::size_t> starts(ranks.size() + 1);
    for (std::size_t part = 0; part < shape.parts(); ++part)
        starts[owner_of(all_queues[part]) + 1] = shape.offsets[part + 1];
    return starts;
}

layout job_setting::shares_of_batch(std::size_t divisor) const {
    return layout::share(queues, batch_bytes / divisor * queues.size());
}

void job_setting::trim_pool(std::size_t device) const {
    if (files) queues[device].state().memory->trim(batches_in_pool * batch_bytes);
}

void job_setting::empty_pools() const {
    if (!files) return;
    for (const backend::command_queue& queue : queues)
        queue.state().memory->trim(0);
}

void record_consumer::add_terms(std::size_t device, const backend::command_queue& queue,
                                const records& terms) {
    const std::size_t size = properties_of(terms.keys).second;
    batch stored{{terms.keys.type(), queue, size}, {terms.values->type(), queue, size}};
    assign(tuple_term({stored.keys.items.items(), stored.values.items.items()}), side_by_side(terms));
    add(device, std::move(stored));
}

} // namespace vex::detail::mapreduce
