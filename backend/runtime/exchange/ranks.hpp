// Queues whose devices are in several processes. Every rank lists them all, and so lays vectors out alike.
// A queue of another rank is *remote*: its buffers hold nothing, and its launches do nothing. A read gives
// every rank the owner's bytes, so all stay in step without knowing which partitions are theirs.
// Primitives therefore never ask. They say `for_each_own_part` or `on_owner` for work that one rank can do.
#pragma once

#include "base/rank_group.hpp"

#include <vexil/compiled/runtime/vector_storage.hpp>

#include <functional>
#include <span>

namespace vex::detail {

/// The lone rank for ordinary queues, and for any inside `rank_group::alone`.
rank_group& ranks_of(const backend::command_queue& queue);
rank_group& ranks_of(const queue_list& queues);

std::size_t owner_of(const backend::command_queue& queue);
bool is_remote(const backend::command_queue& queue);

/// Runs `work` on the rank that owns the queue, alone. If it throws, all ranks fail.
template <class Work>
void on_owner(const backend::command_queue& queue, const Work& work) {
    if (!is_remote(queue)) ranks_of(queue).alone(work);
}

/// The owner of the queue runs `fill`, alone, and then every rank gets the bytes that it has filled.
void fill_on_owner(const backend::command_queue& queue, std::span<std::byte> bytes,
                   const std::function<void()>& fill);

/// Calls `work(part)` for this rank's queues, alone, so that no rank waits for what another reads.
template <class Work>
void for_each_own_part(const queue_list& queues, const Work& work) {
    for (std::size_t part = 0; part < queues.size(); ++part)
        on_owner(queues[part], [&] { work(part); });
}

/// Throws if the queues are shared with other ranks.
void require_one_process(const char* operation, const queue_list& queues);

/// `rows` has as many numbers for each queue. A rank fills in those of its own, and gets the rest.
void complete_rows(const queue_list& queues, std::vector<std::size_t>& rows);

/// A vector of the given buffers, and of empty stand-ins for those of remote partitions.
vector_storage from_own_parts(std::size_t item_bytes, layout shape, std::vector<buffer> parts);

/// This rank's queues, which lie side by side among all.
struct own_devices {
    /// Throws unless every rank has some, and they are in the order of the ranks.
    own_devices(const char* operation, const queue_list& all);

    queue_list queues;
    std::size_t first = 0; ///< the index of the first among all
};

/// Has the first device do some work and read the result. If all the devices are of one model, and so
/// round alike, each rank uses its own, and nothing is sent.
void on_first_device(const queue_list& queues,
                     const std::function<void(const backend::command_queue&)>& work);

/// Replaces `whole` by the items of every rank in turn. `own` is on this rank's devices.
void concatenate(const queue_list& queues, const vector_storage& own, vector_storage& whole);

/// The same from `count` items on the host.
void concatenate(const queue_list& queues, const void* own, std::size_t count, vector_storage& whole);

} // namespace vex::detail
