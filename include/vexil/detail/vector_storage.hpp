// The untyped body of a vector: one buffer per queue.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <cstddef>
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

class vector_storage {
public:
    /// Makes an empty handle. A vector<T> asks for device_vector<T>s, so that it can hand out references.
    using handle_maker = std::shared_ptr<buffer> (*)();

    explicit vector_storage(std::size_t item_bytes, handle_maker make_handle = untyped_handle) noexcept
        : item_bytes_(item_bytes), make_handle_(make_handle) {}
    vector_storage(std::size_t item_bytes, layout shape);
    vector_storage(vector_storage&&) noexcept = default;
    vector_storage& operator=(vector_storage&&) noexcept = default;

    std::size_t item_bytes() const { return item_bytes_; }
    const layout& shape() const { return shape_; }
    std::size_t size() const { return shape_.size(); }
    buffer& part(std::size_t index) const { return *parts_.at(index); }

    /// Whether it is a sub-range of another vector, and so cannot be given other memory.
    bool is_view() const { return is_view_; }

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

    // Items [first, first + count), through `queues`, which must be in the vector's contexts.
    void write(std::size_t first, std::size_t count, const void* host, completion wait,
               const queue_list& queues) const;
    void read(std::size_t first, std::size_t count, void* host, completion wait,
              const queue_list& queues) const;

private:
    static std::shared_ptr<buffer> untyped_handle();
    void require_resizable() const;

    std::size_t item_bytes_;
    handle_maker make_handle_;
    layout shape_;
    std::vector<std::shared_ptr<buffer>> parts_;
    bool is_view_ = false;
};

/// A copy's count is the device vector's size, so the host's may be larger but not smaller.
void require_host_room(std::size_t device_items, std::size_t host_items);

} // namespace vex::detail
