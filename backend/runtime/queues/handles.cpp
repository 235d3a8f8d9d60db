// The public handles to devices, contexts, queues and events.
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/queues/registry.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/backend/event.hpp>
#include <vexil/backend/statistics.hpp>
#include <vexil/error.hpp>

#include <functional>
#include <ostream>

namespace vex {

std::shared_ptr<detail::context_state> detail::make_state(const backend::device& on,
                                                          std::shared_ptr<driver::context> native) {
    if (const std::string obstacle = on.obstacle(); !obstacle.empty()) throw backend::error(obstacle);
    const native_handle handle = native->handle();
    return registry<context_state>::get().add(handle, std::make_shared<context_state>(on, std::move(native)));
}

std::shared_ptr<detail::queue_state> detail::make_state(const backend::context& in,
                                                        backend::command_queue_properties flags,
                                                        std::unique_ptr<driver::stream> native) {
    const native_handle handle = native->handle();
    return registry<queue_state>::get().add(handle,
                                            std::make_shared<queue_state>(in, flags, std::move(native)));
}

namespace backend {
namespace {

[[noreturn]] void refuse_empty(const char* handle) {
    throw vex::error(detail::formatted("this {} is empty; take one from a vex::Context", handle));
}

template <class State>
State& require(const std::shared_ptr<State>& state, const char* handle) {
    if (!state) refuse_empty(handle);
    return *state;
}

template <class Item>
std::ostream& print_numbered(std::ostream& out, const std::vector<Item>& items) {
    for (std::size_t d = 0; d < items.size(); ++d)
        out << d + 1 << ". " << items[d] << '\n';
    return out;
}

} // namespace

detail::device_state& device::state() const {
    return require(state_, "device");
}

const detail::device_traits& device::traits() const {
    return state().traits;
}

std::string device::obstacle() const {
    return state().native->obstacle();
}

bool device::operator==(const device& other) const {
    return state_ && other.state_ ? traits().identity == other.traits().identity : state_ == other.state_;
}

std::ostream& operator<<(std::ostream& out, const device& shown) {
    return out << shown.name() << " (" << shown.platform() << ")";
}

std::ostream& operator<<(std::ostream& out, const std::vector<device>& devices) {
    return print_numbered(out, devices);
}

std::vector<device> all_devices(const driver& source) {
    std::vector<device> devices;
    for (auto& found : source.find_devices())
        devices.emplace_back(std::make_shared<detail::device_state>(source, std::move(found)));
    return devices;
}

context::context(const backend::device& on)
    : state_(detail::make_state(on, on.state().native->make_context())) {}

detail::context_state& context::state() const {
    return require(state_, "context");
}

const device& context::device() const {
    return state().device;
}

void context::set_current() const {
    state().native->make_current();
}

bool compare_contexts::operator()(const context& a, const context& b) const {
    return std::less()(&a.state(), &b.state());
}

command_queue::command_queue(const backend::context& in, command_queue_properties properties)
    : state_(detail::make_state(in, properties, in.state().native->make_stream(properties))) {}

detail::queue_state& command_queue::state() const {
    return require(state_, "command_queue");
}

void command_queue::flush() const {
    state().stream->flush();
}

void command_queue::finish() const try {
    detail::require_unrecorded("finish()");
    state().indices.fetch(*state().stream);
    state().stream->finish();
    state().end_wait();
} catch (const vex::error&) {
    detail::ranks_of(*this).fail(std::current_exception());
}

const context& command_queue::context() const {
    return state().context;
}

command_queue_properties command_queue::flags() const {
    return state().properties;
}

bool compare_queues::operator()(const command_queue& a, const command_queue& b) const {
    return std::less()(&a.state(), &b.state());
}

std::ostream& operator<<(std::ostream& out, const command_queue& queue) {
    return out << queue.device();
}

std::ostream& operator<<(std::ostream& out, const std::vector<command_queue>& queues) {
    return print_numbered(out, queues);
}

const detail::event_state& event::state() const {
    if (!state_) throw vex::error("this event is empty; take one from enqueue_marker");
    return *state_;
}

void event::wait() const {
    if (!state_) return;
    detail::require_unrecorded("an event's wait()");
    state_->native->wait();
    if (const auto queue = state_->queue.lock()) queue->end_wait();
}

const context& event::context() const {
    return state().context;
}

event enqueue_barrier(const command_queue& queue, const wait_list& events) {
    if (detail::records_work())
        throw vex::error(
            "record: markers and barriers cannot be recorded; a replay orders its queues by itself");
    detail::driver::stream& stream = *queue.state().stream;
    for (const event& awaited : events)
        if (awaited != event()) stream.wait_for(*awaited.state().native);
    queue.state().indices.fetch(stream);
    return event(std::make_shared<detail::event_state>(
        detail::event_state{queue.context(), stream.mark(), queue.state().weak_from_this()}));
}

void wait_for_events(const wait_list& events) {
    for (const event& awaited : events)
        awaited.wait();
}

statistics get_statistics(const std::vector<command_queue>& queues) {
    statistics sum;
    for (const command_queue& queue : queues) {
        const detail::queue_state& state = queue.state();
        sum.cache_hits += state.cache_hits;
        sum.disk_hits += state.disk_hits;
        sum.compiles += state.compiles;
        sum.launches += state.launches;
        sum.waits += state.waits;
        sum.transferred_bytes += state.transferred_bytes;
        state.memory->add_counts(sum);
    }
    return sum;
}

statistics get_statistics(const command_queue& queue) {
    return get_statistics(std::vector{queue});
}

void release_pooled_memory(const command_queue& queue) {
    queue.state().memory->release();
}

void release_pooled_memory(const std::vector<command_queue>& queues) {
    for (const command_queue& queue : queues)
        release_pooled_memory(queue);
}

} // namespace backend

void purge_caches() {
    for (const auto& queue : detail::registry<detail::queue_state>::get().all())
        purge_caches(backend::command_queue(queue));
}

void purge_caches(const backend::command_queue& queue) {
    queue.state().kernels.clear();
    queue.state().users_objects->clear();
    queue.context().state().programs.clear();
    queue.context().state().users_objects->clear();
}

void purge_caches(const std::vector<backend::command_queue>& queues) {
    for (const backend::command_queue& queue : queues)
        purge_caches(queue);
}

} // namespace vex
