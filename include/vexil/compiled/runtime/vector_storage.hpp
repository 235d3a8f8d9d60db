// The untyped body of a vector: one buffer per queue.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace vex::detail {

using queue_list = std::vector<backend::command_queue>;

/// Which items live on which queue.
struct layout {
    queue_list queues;
    std::vector<std::size_t> offsets; ///< one more than there are queues, or none

    /// The default partition. Throws if there are no queues.
    static layout share(const queue_list& queues, std::size_t size);

    /// Partitions of the given sizes.
    static layout from_sizes(const queue_list& queues, const std::vector<std::size_t>& sizes);

    std::size_t parts() const { return queues.size(); }
    std::size_t size() const { return offsets.empty() ? 0 : offsets.back(); }
    std::size_t part_size(std::size_t part) const { return offsets.at(part + 1) - offsets[part]; }
};

/// Names some items alike on every rank.
struct vector_identity {
    std::uint64_t serial = 0; ///< of the whole vector; 0 unless it spans ranks
    std::size_t first_byte = 0;
};

/// Copies stand for the same vector: each sees what is done to any, and keeps the items alive.
class vector_storage {
public:
    /// Makes an empty handle. A vector<T> asks for device_vector<T>s, so that it can hand out references.
    using handle_maker = std::shared_ptr<buffer> (*)();

    explicit vector_storage(std::size_t item_bytes, handle_maker make_handle = untyped_handle);
    vector_storage(std::size_t item_bytes, layout shape);

    // There are no moves, so that none is ever null.
    vector_storage(const vector_storage& other) noexcept;
    vector_storage& operator=(const vector_storage& other) noexcept;
    ~vector_storage();

    bool operator==(const vector_storage& other) const { return state_.get() == other.state_.get(); }

    std::size_t item_bytes() const { return state_->item_bytes; }
    const layout& shape() const { return state_->shape; }
    std::size_t size() const { return shape().size(); }
    const vector_identity& identity() const { return state_->identity; }
    buffer& part(std::size_t index) const;

    /// Whether it is a sub-range of another vector, and so cannot be given other memory.
    bool is_view() const { return state_->is_view; }

    /// Whether its memory must stay with it in a move or a swap: it is a sub-range or a component, or the
    /// thread records, and the vector is older than the recording.
    bool is_fixed() const;
    void make_component() { state_->is_component = true; }

    /// Trades memory and layouts, fixed or not.
    void trade_contents(vector_storage& other) noexcept;

    /// For a new vector: takes the other's memory or, if that is fixed, a copy. If the copy fails, it stays
    /// empty.
    void take_from(vector_storage& other) noexcept;

    // These three replace the contents. If they throw, the old contents remain.
    void allocate(layout shape, const void* host = nullptr,
                  backend::mem_flags flags = backend::MEM_READ_WRITE);
    void copy_from(const vector_storage& source, backend::mem_flags flags = backend::MEM_READ_WRITE);
    void adopt(layout shape, std::vector<buffer> parts);

    /// Shares the memory of `source`, read as items of this one's size.
    void alias(const vector_storage& source);

    /// Shares items [begin, end) of `source`, each of which stays on its device.
    void view(const vector_storage& source, std::size_t begin, std::size_t end);

    void fill_zero();

    /// Copies one item to every place.
    void fill(const void* item);

    // Items [first, first + count), through `queues`, which must be in the vector's contexts.
    void write(std::size_t first, std::size_t count, const void* host, completion wait,
               const queue_list& queues) const;
    void read(std::size_t first, std::size_t count, void* host, completion wait,
              const queue_list& queues) const;

private:
    friend class vector_watch;

    static std::shared_ptr<buffer> untyped_handle();
    void require_resizable() const;
    void hold(layout shape, std::vector<buffer> parts);

    struct contents {
        std::size_t item_bytes;
        handle_maker make_handle;
        layout shape{};
        std::vector<std::shared_ptr<buffer>> parts{};
        vector_identity identity{};
        bool is_view = false;
        bool is_component = false;
    };

    std::shared_ptr<contents> state_;
};

/// A copy's count is the device vector's size, so the host's may be larger but not smaller.
void require_host_room(std::size_t device_items, std::size_t host_items);

} // namespace vex::detail
