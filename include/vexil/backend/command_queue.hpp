// An in-order stream of work on one device. It owns that work's kernels and scratch memory.
#pragma once

#include <vexil/backend/cl_queue_calls.hpp>
#include <vexil/backend/device.hpp>

#include <cstdint>
#include <iosfwd>
#include <memory>
#include <vector>

namespace vex {

namespace detail {

struct queue_state;

/// From now on, the text of each program goes to stdout when it is built.
bool show_kernels() noexcept;

#ifdef VEXCL_SHOW_KERNELS
inline const bool kernels_are_shown = show_kernels();
#endif

} // namespace detail

namespace backend {

/// OpenCL's `cl_command_queue_properties`. CUDA has none. Queues must stay in order.
using command_queue_properties = std::uint64_t;

/// A shared handle. Any number of threads may use one queue at once.
class command_queue : public detail::native_access<command_queue, _cl_command_queue*, CUstream_st*>,
                      public detail::cl_queue_calls<command_queue> {
public:
    command_queue() = default;
    explicit command_queue(const backend::context& in, command_queue_properties properties = 0);
    /// @private
    explicit command_queue(std::shared_ptr<detail::queue_state> state) : state_(std::move(state)) {}

    /// The device must be one of the native context's.
    command_queue(const backend::context& in, const backend::device& on,
                  command_queue_properties properties = 0);

    template <detail::cl_wrapper_of<_cl_command_queue*> Queue>
    command_queue(const Queue& wrapper) : command_queue(unwrap(wrapper())) {}

    /// Starts the work in the queue, if the driver is holding it back.
    void flush() const;

    /// Waits for all the work in the queue.
    void finish() const;

    /// The context whose memory its work may use.
    const backend::context& context() const;
    /// Where its work runs.
    const backend::device& device() const { return context().device(); }
    /// The properties that it was made with.
    command_queue_properties flags() const;

    bool operator==(const command_queue& other) const { return state_ == other.state_; }

    /// @private
    detail::queue_state& state() const;
    /// @private
    detail::native_handle native(api wanted) const;
    /// @private
    static command_queue adopt(const driver& source, detail::native_handle handle,
                               const backend::context& in = {});

private:
    std::shared_ptr<detail::queue_state> state_;
};

} // namespace backend
} // namespace vex

VEXIL_DETAIL_LIST_OF(command_queue, _cl_command_queue*); // NOLINT(bugprone-std-namespace-modification)

namespace vex {
namespace backend {

/// An order for the keys of a map.
struct compare_queues {
    bool operator()(const command_queue& a, const command_queue& b) const;
};

/// As `queue.device()`.
inline device get_device(const command_queue& queue) {
    return queue.device();
}

/// As `queue.context()`.
inline context get_context(const command_queue& queue) {
    return queue.context();
}

/// The driver's own handle of the queue's device.
template <api Api = default_dialect>
auto get_device_id(const command_queue& queue) {
    return queue.device().raw<Api>();
}

/// The driver's own handle of the queue's context.
template <api Api = default_dialect>
auto get_context_id(const command_queue& queue) {
    return queue.context().raw<Api>();
}

/// Whether the queue runs on a CPU, through any backend.
inline bool is_cpu(const command_queue& queue) {
    return queue.device().traits().is_host();
}

/// A new queue in the same context.
inline command_queue duplicate_queue(const command_queue& queue) {
    return command_queue(queue.context(), queue.flags());
}

/// As `queue.context().set_current()`.
inline void select_context(const command_queue& queue) {
    queue.context().set_current();
}

/// Prints `NAME (PLATFORM)`.
std::ostream& operator<<(std::ostream& out, const command_queue& queue);

/// Prints a numbered line per queue.
std::ostream& operator<<(std::ostream& out, const std::vector<command_queue>& queues);

} // namespace backend

using backend::command_queue;
using backend::command_queue_properties;
using backend::is_cpu;

} // namespace vex
