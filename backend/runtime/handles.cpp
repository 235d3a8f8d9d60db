// The public handles to devices, contexts and queues.
#include "core/concat.hpp"
#include "runtime/state.hpp"

#include <vexil/backend/statistics.hpp>
#include <vexil/error.hpp>

#include <ostream>

namespace vex {
namespace backend {
namespace {

template <class State>
State& require(const std::shared_ptr<State>& state, const char* handle) {
    if (!state) throw vex::error(detail::concat("this ", handle, " is empty; take one from a vex::Context"));
    return *state;
}

} // namespace

detail::device_state& device::state() const {
    return require(state_, "device");
}

const detail::device_traits& device::traits() const {
    return state().native->traits();
}

std::vector<device> all_devices(const driver& source) {
    std::vector<device> devices;
    for (auto& found : source.find_devices())
        devices.emplace_back(std::make_shared<detail::device_state>(std::move(found)));
    return devices;
}

context::context(const backend::device& on) : state_(std::make_shared<detail::context_state>(on)) {}

detail::context_state& context::state() const {
    return require(state_, "context");
}

const device& context::device() const {
    return state().device;
}

command_queue::command_queue(const backend::context& in, command_queue_properties properties)
    : state_(std::make_shared<detail::queue_state>(in, properties)) {}

detail::queue_state& command_queue::state() const {
    return require(state_, "command_queue");
}

void command_queue::finish() const {
    state().stream->finish();
}

const context& command_queue::context() const {
    return state().context;
}

command_queue_properties command_queue::flags() const {
    return state().properties;
}

std::ostream& operator<<(std::ostream& out, const command_queue& queue) {
    return out << queue.device().name() << " (" << queue.device().platform() << ")";
}

std::ostream& operator<<(std::ostream& out, const std::vector<command_queue>& queues) {
    for (std::size_t d = 0; d < queues.size(); ++d)
        out << d + 1 << ". " << queues[d] << '\n';
    return out;
}

statistics get_statistics(const std::vector<command_queue>& queues) {
    statistics sum;
    for (const command_queue& queue : queues) {
        const detail::queue_state& state = queue.state();
        sum.cache_hits += state.cache_hits;
        sum.disk_hits += state.disk_hits;
        sum.compiles += state.compiles;
        sum.launches += state.launches;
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
