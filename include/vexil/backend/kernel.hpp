// Building and launching kernels of your own.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/detail/argument_list.hpp>

#include <array>
#include <concepts>
#include <cstddef>
#include <functional>
#include <memory>
#include <string>

namespace vex {

namespace detail {
struct compiled_program;
struct compiled_kernel;
} // namespace detail

namespace backend {

/// One to three extents.
struct ndrange {
    ndrange(std::size_t x = 1, std::size_t y = 1, std::size_t z = 1) : extents{x, y, z} {}
    std::size_t operator[](std::size_t axis) const { return extents[axis]; }
    std::size_t volume() const { return extents[0] * extents[1] * extents[2]; }

    std::array<std::size_t, 3> extents;
};

/// Compiled device code: a shared handle.
using program = std::shared_ptr<const detail::compiled_program>;

/// Compiles `source`, or finds it in the memory or disk cache. Throws build_error.
program build_sources(const command_queue& queue, const std::string& source, const std::string& options = "");

/// A kernel with its launch shape. Threads may share one if they pass the arguments to `operator()`;
/// those that use `push_arg` or `config` each take a copy, which is cheap.
class kernel {
public:
    /// Maps a block's thread count to its bytes of shared memory.
    using shared_size = std::function<std::size_t(std::size_t)>;

    kernel() = default;
    kernel(const command_queue& queue, const program& code, const std::string& name,
           const shared_size& shared);
    kernel(const command_queue& queue, const program& code, const std::string& name,
           std::size_t smem_per_thread = 0)
        : kernel(queue, code, name, per_thread(smem_per_thread)) {}
    kernel(const command_queue& queue, const std::string& source, const std::string& name,
           const shared_size& shared, const std::string& options = "")
        : kernel(queue, build_sources(queue, source, options), name, shared) {}
    kernel(const command_queue& queue, const std::string& source, const std::string& name,
           std::size_t smem_per_thread = 0, const std::string& options = "")
        : kernel(queue, build_sources(queue, source, options), name, smem_per_thread) {}

    /// Binds the next parameter to a device_vector or to a copy of a value.
    template <class T>
    void push_arg(const T& argument) {
        pushed_.add(argument);
    }

    /// Supplies the memory of `smem_parameter` and `smem_declaration`, in its place among the arguments.
    void set_smem(const shared_size& shared) { pushed_.add_shared_memory(shared(workgroup_size())); }
    void set_smem(std::size_t bytes_per_thread) { set_smem(per_thread(bytes_per_thread)); }

    /// Forgets the pushed arguments.
    void reset() { pushed_ = {}; }

    /// Queues a launch with the pushed arguments, then these.
    template <class... Arguments>
    void operator()(const command_queue& queue, const Arguments&... arguments) {
        detail::argument_list all = take_pushed();
        (all.add(arguments), ...);
        launch(queue, std::move(all));
    }

    /// Sets the launch shape. If `smem_bytes` is not 0, every launch gets that much shared memory, as its
    /// last argument.
    kernel& config(const ndrange& blocks, const ndrange& threads, std::size_t smem_bytes = 0);

    /// Restores the default shape: 8 blocks per compute unit, of as many threads as suit the device.
    kernel& config(const command_queue& queue, const shared_size& shared);

    std::size_t workgroup_size() const { return threads_.volume(); }
    static std::size_t num_workgroups(const command_queue& queue);
    std::size_t max_threads_per_block(const command_queue& queue) const;
    std::size_t max_shared_memory_per_block(const command_queue& queue) const;
    std::size_t preferred_work_group_size_multiple(const command_queue& queue) const;

private:
    static shared_size per_thread(std::size_t bytes);
    const detail::compiled_kernel& code() const;
    detail::argument_list take_pushed();
    void launch(const command_queue& queue, detail::argument_list arguments) const;

    std::shared_ptr<const detail::compiled_kernel> code_;
    ndrange blocks_;
    ndrange threads_;
    std::size_t shared_bytes_ = 0;
    detail::argument_list pushed_;
};

} // namespace backend
} // namespace vex
