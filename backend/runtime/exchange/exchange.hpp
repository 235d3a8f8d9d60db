// The two ways in which partitions pass data to each other, within a process or between ranks. Both move
// bytes and know nothing of types. Between the queues of one backend and process, only all_gather waits for
// its bytes, though a relay holds up a caller that is far ahead.
#pragma once

#include <vexil/compiled/runtime/vector_storage.hpp>

#include <cstddef>
#include <span>
#include <vector>

namespace vex::detail {

/// The items of every partition, in order, on the host. Blocks.
std::vector<std::byte> all_gather(const vector_storage& items);

/// A vector that has all of these items in each partition.
vector_storage copy_to_each(const queue_list& queues, std::size_t item_bytes,
                            std::span<const std::byte> items);

/// The same for items that are on devices.
vector_storage share_with_all(const vector_storage& items, const queue_list& queues);

struct item_range {
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// As share_with_all, but each queue gets only its own range of the items.
vector_storage share_ranges(const vector_storage& items, const queue_list& queues,
                            const std::vector<item_range>& ranges);

/// Items that go from one partition of a vector to a place in another vector.
struct transfer {
    std::size_t part;  ///< of the source
    std::size_t first; ///< within that partition
    std::size_t count;
    std::size_t to; ///< an index in the whole of the target
};

void all_to_all(const vector_storage& source, std::span<const transfer> transfers,
                const vector_storage& target);

/// Copies the items that `shape` counts in each partition of `from` to the front of `to`.
void send_items(const vector_storage& from, const layout& shape, const vector_storage& to);

} // namespace vex::detail
