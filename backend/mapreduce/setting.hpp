// Where a job runs, and how much each of its steps may hold. Across ranks, each runs the job on its own
// devices, which it numbers from 0, and they meet only in the shuffle.
#pragma once

#include "mapreduce/batch.hpp"
#include "runtime/exchange/ranks.hpp"

#include <vexil/mapreduce/text.hpp>

#include <functional>
#include <optional>

namespace vex::detail::mapreduce {

struct job_setting {
    /// Without file options, the job runs in memory.
    job_setting(const char* name, queue_list on, std::optional<streaming_options> limits = {});

    /// Calls `work(device)` for each device, side by side.
    void for_each_device(const std::function<void(std::size_t)>& work) const;

    /// Where each rank's share of so many bytes begins, by the weight of its devices; and then their number.
    std::vector<std::size_t> shares_of_ranks(std::size_t bytes) const;

    /// Each device's share of `batch_bytes / divisor` for every device, by weight.
    layout shares_of_batch(std::size_t divisor) const;

    /// The pool keeps what a step frees, and that counts against the budget too.
    void trim_pool(std::size_t device) const;

    /// For the end of a phase, since the next asks for buffers of other sizes.
    void empty_pools() const;

    const char* operation;
    queue_list all_queues;
    rank_group& ranks;
    queue_list queues;            ///< this rank's
    std::size_t first_device = 0; ///< of those, among all
    std::optional<streaming_options> files;
    std::size_t batch_bytes; ///< of the records that a device sorts or combines at once
    std::size_t page_bytes;
};

/// At most so many runs are merged at once.
inline constexpr std::size_t most_merged_runs = 64;

/// What follows a step. Records come in waves: the devices add theirs side by side, and those of one device
/// count as earlier than those of the next.
class record_consumer {
public:
    record_consumer() = default;
    record_consumer(const record_consumer&) = delete;
    record_consumer& operator=(const record_consumer&) = delete;
    virtual ~record_consumer() = default;

    /// The batch is not empty, and nothing else uses it.
    virtual void add(std::size_t device, batch records) = 0;

    /// The same for fixed-size records that are still expressions.
    virtual void add_terms(std::size_t device, const backend::command_queue& queue, const records& terms);

    virtual void end_wave() = 0;
};

} // namespace vex::detail::mapreduce
