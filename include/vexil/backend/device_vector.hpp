// Memory on one device.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>
#include <utility>

namespace vex {

namespace backend {

/// On OpenCL these are `cl_mem_flags`, and CL_MEM_USE_HOST_PTR is honoured. CUDA ignores them.
using mem_flags = std::uint64_t;
inline constexpr mem_flags MEM_READ_WRITE = 1; ///< kernels may read and write the memory
inline constexpr mem_flags MEM_WRITE_ONLY = 2; ///< kernels only write it
inline constexpr mem_flags MEM_READ_ONLY = 4;  ///< kernels only read it

} // namespace backend

namespace detail {

class allocation;

/// Asks for memory that has the same address on the host.
inline constexpr backend::mem_flags shared_with_host = backend::mem_flags{1} << 61;

enum class completion { blocking, queued };
enum class map_access { read, read_write };

constexpr completion blocking_if(bool blocking) {
    return blocking ? completion::blocking : completion::queued;
}

/// Throws if the product does not fit in a size_t.
std::size_t byte_count(std::size_t items, std::size_t item_bytes);

/// Ends a mapping, sending any changes back to the device.
struct unmapper {
    std::shared_ptr<void> mapping;
    void operator()(const void*) noexcept { mapping.reset(); }
};

/// Untyped device memory. Copies share it; the last one returns it to its queue's pool.
class buffer {
public:
    buffer() = default;
    buffer(const backend::command_queue& queue, std::size_t bytes, const void* host = nullptr,
           backend::mem_flags flags = backend::MEM_READ_WRITE);

    std::size_t bytes() const { return bytes_; }
    const std::shared_ptr<allocation>& memory() const { return memory_; }

    /// Where this buffer begins in its memory, in bytes.
    std::size_t offset() const { return offset_; }

    /// Some of the same bytes, which must lie within this buffer.
    buffer window(std::size_t offset, std::size_t bytes) const;

    /// The same memory with another size, which must fit its capacity.
    buffer resized(std::size_t bytes) const;
    std::size_t capacity() const;

    void write_bytes(const backend::command_queue& queue, std::size_t offset, std::size_t bytes,
                     const void* host, completion wait) const;
    void read_bytes(const backend::command_queue& queue, std::size_t offset, std::size_t bytes, void* host,
                    completion wait) const;
    std::pair<void*, unmapper> map_bytes(const backend::command_queue& queue, map_access access) const;

    /// Throws unless the queue is in this memory's context.
    void require_usable_on(const backend::command_queue& queue) const;

    /// Of memory that is `shared_with_host`; null if there are no bytes.
    void* shared_address() const;

    /// Memory that has been handed out is never pooled again.
    native_handle native(dialect wanted) const;

    /// From a native handle to the end of what it names. A CUDA address needs `queue`.
    static buffer adopt(const backend::driver& source, native_handle handle,
                        const backend::command_queue* queue = nullptr);

    /// The same for a number of items, with every check. `all_items` takes as many as there are.
    static buffer adopt(const backend::driver& source, native_handle handle,
                        const backend::command_queue& queue, std::size_t items, std::size_t item_bytes,
                        std::size_t item_alignment);

    /// The same for a pointer, which the queue's backend interprets.
    static buffer adopt_pointer(const backend::command_queue& queue, void* first, std::size_t items,
                                std::size_t item_bytes, std::size_t item_alignment);

    static constexpr std::size_t all_items = ~std::size_t{0};

private:
    std::shared_ptr<allocation> memory_; ///< null if there are no bytes
    std::size_t offset_ = 0;
    std::size_t bytes_ = 0;
};

} // namespace detail

namespace backend {

/// The memory of one partition of a vector. A shared handle: copies refer to the same items.
template <class T>
class device_vector : public detail::buffer,
                      public detail::native_access<device_vector<T>, _cl_mem*, unsigned long long> {
    static_assert(std::is_trivially_copyable_v<T>, "device items must be trivially copyable");

public:
    using value_type = T;
    /// The driver's handle.
    using raw_type = std::conditional_t<default_dialect == api::opencl, _cl_mem*, unsigned long long>;
    using mapped_array = std::unique_ptr<T[], detail::unmapper>; ///< what map() gives

    device_vector() = default;
    /// @private
    explicit device_vector(detail::buffer memory) : buffer(std::move(memory)) {}
    device_vector(const command_queue& queue, std::size_t size, const T* host = nullptr,
                  mem_flags flags = MEM_READ_WRITE)
        : buffer(queue, to_bytes(size), host, flags) {}

    /// Shares the memory of a cl::Buffer.
    template <detail::cl_wrapper_of<_cl_mem*> Buffer>
    device_vector(const Buffer& wrapper) : device_vector(device_vector::unwrap(wrapper())) {}

    /// The number of items.
    std::size_t size() const { return bytes() / sizeof(T); }

    /// A cl::Buffer. It may be longer than this.
    auto raw_buffer() const { return this->wrapped(); }

    /// The address on a CUDA device.
    T* raw_ptr() const { return detail::from_handle<T*>(native(api::cuda)); }

    /// Copies `count` items from the host to the items from `offset` on.
    void write(const command_queue& queue, std::size_t offset, std::size_t count, const T* host,
               bool blocking = false) const {
        write_bytes(queue, to_bytes(offset), to_bytes(count), host, detail::blocking_if(blocking));
    }

    /// Copies `count` items, from `offset` on, to the host.
    void read(const command_queue& queue, std::size_t offset, std::size_t count, T* host,
              bool blocking = false) const {
        read_bytes(queue, to_bytes(offset), to_bytes(count), host, detail::blocking_if(blocking));
    }

    /// Waits for the queue and gives the items to the host. Changes go back when the array is destroyed.
    mapped_array map(const command_queue& queue) { return map(queue, detail::map_access::read_write); }

    /// For reading only.
    mapped_array map(const command_queue& queue) const { return map(queue, detail::map_access::read); }

    /// The same memory as items of another type.
    template <class U>
    device_vector<U> reinterpret() const {
        return device_vector<U>(static_cast<const buffer&>(*this));
    }

private:
    static std::size_t to_bytes(std::size_t items) { return detail::byte_count(items, sizeof(T)); }

    mapped_array map(const command_queue& queue, detail::map_access access) const {
        auto [items, unmap] = map_bytes(queue, access);
        return mapped_array(static_cast<T*>(items), std::move(unmap));
    }
};

} // namespace backend

using backend::device_vector;

} // namespace vex
