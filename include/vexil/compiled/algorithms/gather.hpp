// The compiled side of gather and scatter.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <vector>

namespace vex::detail {

/// Some items of a vector. Each has a slot in an array on the host, in the order of the vector; a repeated
/// index has one slot.
class item_picks {
public:
    /// Throws if an index is `size` or more.
    item_picks(const char* operation, const queue_list& queues, std::size_t size,
               const std::vector<std::size_t>& indices);

    /// The slot of each of the indices.
    const std::vector<std::size_t>& slots() const { return slots_; }
    std::size_t slot_count() const { return distinct_.size(); }

    /// Throws if a host container of this size has no item for some index.
    void require_room(std::size_t host_items) const;

    // `vector` is a term of one vector, and `host` has an item of its type for each slot.
    void read(const term& vector, void* host) const;
    void write(const term& vector, const void* host) const;

private:
    /// The distinct indices, each on the queue that holds its item and counted from that partition's start.
    vector_storage localise(const layout& shape) const;

    /// The same for the vector's layout. They are made in `spare` unless that is the expected one.
    const vector_storage& indices_for(const term& vector, vector_storage& spare) const;

    const char* operation_;
    layout expected_;
    std::vector<std::size_t> distinct_;
    std::vector<std::size_t> slots_;
    vector_storage local_indices_{sizeof(std::size_t)};
};

} // namespace vex::detail
