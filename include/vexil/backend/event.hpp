// Points in a queue's work, for the host and other queues to wait for.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

struct event_state;

/// While one is alive, this thread's work is on queues that the user has chosen, and is theirs to order.
class chosen_queues {
public:
    chosen_queues();
    chosen_queues(const chosen_queues&) = delete;
    chosen_queues& operator=(const chosen_queues&) = delete;
    ~chosen_queues();

private:
    bool were_chosen_;
};

} // namespace detail

namespace backend {

/// A shared handle. An empty one counts as complete.
class event : public detail::native_access<event, _cl_event*, CUevent_st*> {
public:
    event() = default;
    /// @private
    explicit event(std::shared_ptr<const detail::event_state> state) : state_(std::move(state)) {}

    template <detail::cl_wrapper_of<_cl_event*> Event>
    event(const Event& wrapper) : event(unwrap(wrapper())) {}

    /// Blocks until it is complete.
    void wait() const;
    /// That of the queue which it marks.
    const backend::context& context() const;

    /// For an OpenCL queue that was made with CL_QUEUE_PROFILING_ENABLE.
    template <auto Name, class Raw = _cl_event*>
    auto getProfilingInfo(std::int32_t* status = nullptr) const {
        return wrapped<Raw>().template getProfilingInfo<Name>(status);
    }

    bool operator==(const event& other) const { return state_ == other.state_; }

    /// @private
    const detail::event_state& state() const;
    /// @private
    detail::native_handle native(api wanted) const;
    /// @private
    static event adopt(const driver& source, detail::native_handle handle);

private:
    std::shared_ptr<const detail::event_state> state_;
};

/// Events to wait for.
using wait_list = std::vector<event>;

/// Holds the queue's later work back until the events are complete. The result completes when they and the
/// queue's earlier work have. An OpenCL queue cannot wait for an event of another context, so the host does.
event enqueue_barrier(const command_queue& queue, const wait_list& events = {});

/// The same, since queues are in order.
inline event enqueue_marker(const command_queue& queue, const wait_list& events = {}) {
    return enqueue_barrier(queue, events);
}

/// Blocks until all are complete.
void wait_for_events(const wait_list& events);

/// Adds an event, or a list of them.
inline void wait_list_append(wait_list& events, const event& added) {
    events.push_back(added);
}

inline void wait_list_append(wait_list& events, wait_list added) {
    for (event& each : added)
        events.push_back(std::move(each));
}

/// The driver's own handle of the event's context.
template <api Api = default_dialect>
auto get_context_id(const event& marked) {
    return marked.context().raw<Api>();
}

} // namespace backend
} // namespace vex
