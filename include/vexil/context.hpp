// The set of devices that a program computes on.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/filter.hpp>

#include <concepts>
#include <cstddef>
#include <iosfwd>
#include <utility>
#include <vector>

namespace vex {

namespace detail {

/// Says what to check or install.
[[noreturn]] void throw_no_devices();

enum class if_empty { accept, refuse };

// It is a default argument, so that each file has its own way.
#ifdef VEXCL_THROW_ON_EMPTY_CONTEXT
constexpr if_empty empty_contexts = if_empty::refuse;
#else
constexpr if_empty empty_contexts = if_empty::accept;
#endif

} // namespace detail

namespace backend {

/// The devices that pass the filter, which is copied, so that one that counts can be used again. Those
/// that have an obstacle() are left out; if no others pass, it is thrown as a backend::error.
std::vector<device> device_list(const Filter::General& filter, const driver& source = default_driver());

/// A new context and queue for each device that passes the filter.
std::pair<std::vector<context>, std::vector<command_queue>>
queue_list(const Filter::General& filter, command_queue_properties properties = 0,
           const driver& source = default_driver());

} // namespace backend

using backend::device_list;

/// The devices that a program computes on. It converts to the list of their queues, and is false if it is
/// empty. It has one context and one in-order queue per device. Vectors hold their own queues, so they may
/// outlive it.
class Context {
public:
    /// Takes every device that passes the filter; if none does, the context is empty.
    explicit Context(const Filter::General& filter, backend::command_queue_properties properties = 0,
                     const backend::driver& source = backend::default_driver(),
                     detail::if_empty policy = detail::empty_contexts)
        : Context(backend::queue_list(filter, properties, source)) {
        if (empty() && policy == detail::if_empty::refuse) detail::throw_no_devices();
    }

    /// Chooses the backend at run time: `Context(backend::cuda(), Filter::Any)`.
    Context(const backend::driver& source, const Filter::General& filter,
            detail::if_empty policy = detail::empty_contexts)
        : Context(filter, 0, source, policy) {}

    /// Of contexts and queues that exist already.
    Context(std::vector<backend::context> contexts, std::vector<backend::command_queue> queues);

    /// The copy shares the queues, and takes the original's place as current only when that one dies.
    Context(const Context& other);
    Context& operator=(const Context&) = default;
    ~Context();

    /// The context of each device; or with `d`, of that one.
    const std::vector<backend::context>& context() const { return contexts_; }
    /// The queue of each device; or with `d`, of that one.
    const std::vector<backend::command_queue>& queue() const { return queues_; }
    std::vector<backend::context>& context() { return contexts_; }
    std::vector<backend::command_queue>& queue() { return queues_; }
    const backend::context& context(std::size_t d) const { return contexts_.at(d); }
    const backend::command_queue& queue(std::size_t d) const { return queues_.at(d); }
    backend::context& context(std::size_t d) { return contexts_.at(d); }
    backend::command_queue& queue(std::size_t d) { return queues_.at(d); }
    /// The device with that number, from 0.
    backend::device device(std::size_t d) const { return queue(d).device(); }

    /// The number of devices.
    std::size_t size() const { return queues_.size(); }
    bool empty() const { return queues_.empty(); }
    /// Waits for the work in all its queues.
    void finish() const;

    operator bool() const { return !empty(); }
    operator const std::vector<backend::command_queue>&() const { return queues_; }
    operator std::vector<backend::command_queue>&() { return queues_; }

    template <detail::cl_wrapper_of<_cl_command_queue*> Queue>
    operator std::vector<Queue>() const {
        return {queues_.begin(), queues_.end()};
    }

private:
    explicit Context(std::pair<std::vector<backend::context>, std::vector<backend::command_queue>> lists)
        : Context(std::move(lists.first), std::move(lists.second)) {}

    std::vector<backend::context> contexts_;
    std::vector<backend::command_queue> queues_;
};

/// Prints a numbered line per device.
std::ostream& operator<<(std::ostream& out, const Context& context);

/// The Context that serves calls which name no queues: the newest alive, or the one set. Throws if no Context
/// is alive.
const Context& current_context();

namespace detail {
void make_current(const Context& context);
} // namespace detail

/// Chooses the current_context.
template <bool = true>
struct StaticContext {
    /// Makes this one current.
    static void set(const Context& context) { detail::make_current(context); }
    /// As current_context.
    static const Context& get() { return current_context(); }
};

} // namespace vex
