// Counters and controls of a queue's kernel cache and memory pool.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <cstddef>
#include <vector>

namespace vex {
namespace backend {

/// Counts since the queue was made.
struct statistics {
    std::size_t cache_hits = 0;        ///< programs found in memory
    std::size_t disk_hits = 0;         ///< programs loaded from the disk cache
    std::size_t compiles = 0;          ///< programs built from text
    std::size_t launches = 0;          ///< kernels started
    std::size_t allocations = 0;       ///< buffers asked of the driver
    std::size_t allocated_bytes = 0;   ///< their total size
    std::size_t pooled_bytes = 0;      ///< free memory that the pool holds now
    std::size_t waits = 0;             ///< times that the host blocked until the device was done
    std::size_t transferred_bytes = 0; ///< copied from or to the host, or received from other queues
};

/// The counters of one queue.
statistics get_statistics(const command_queue& queue);

/// The sum over the queues.
statistics get_statistics(const std::vector<command_queue>& queues);

/// Returns the pool's free buffers to the driver.
void release_pooled_memory(const command_queue& queue);
void release_pooled_memory(const std::vector<command_queue>& queues);

} // namespace backend

/// Drops the kernels that are cached in memory. Never required: caches die with their queues.
void purge_caches();
void purge_caches(const backend::command_queue& queue);
void purge_caches(const std::vector<backend::command_queue>& queues);

} // namespace vex
