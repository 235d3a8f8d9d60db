#include <vexil/context.hpp>

#include "base/text.hpp"

#include <vexil/compiled/base/lifetimes.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <mutex>
#include <ostream>

namespace vex {
namespace {

std::mutex contexts_mutex;

/// The Contexts that are alive; the last is current.
std::vector<const Context*>& live_contexts() {
    static detail::immortal<std::vector<const Context*>> contexts;
    return *contexts;
}

} // namespace

std::vector<backend::device> backend::device_list(const Filter::General& filter, const driver& source) {
    const auto passing = [&](const std::vector<device>& devices) {
        std::vector<device> accepted;
        std::ranges::copy_if(devices, std::back_inserter(accepted), Filter::General(filter));
        return accepted;
    };
    const auto is_unusable = [](const device& each) { return !each.obstacle().empty(); };

    std::vector<device> devices = all_devices(source);
    std::vector<device> accepted = passing(devices);
    const auto unusable = std::ranges::find_if(accepted, is_unusable);
    if (unusable == accepted.end()) return accepted;

    // A filter that counts is asked again, so that a device that works takes the other's place.
    std::erase_if(devices, is_unusable);
    devices = passing(devices);
    if (devices.empty()) throw error(unusable->obstacle());
    return devices;
}

std::pair<std::vector<backend::context>, std::vector<backend::command_queue>>
backend::queue_list(const Filter::General& filter, command_queue_properties properties,
                    const driver& source) {
    std::pair<std::vector<context>, std::vector<command_queue>> lists;
    for (const device& accepted : device_list(filter, source))
        lists.second.emplace_back(lists.first.emplace_back(accepted), properties);
    return lists;
}

Context::Context(std::vector<backend::context> contexts, std::vector<backend::command_queue> queues)
    : contexts_(std::move(contexts)), queues_(std::move(queues)) {
    if (contexts_.size() != queues_.size())
        throw error(detail::formatted("Context: {} contexts but {} queues; each queue needs its context",
                                      contexts_.size(), queues_.size()));
    detail::make_current(*this);
}

Context::Context(const Context& other) : contexts_(other.contexts_), queues_(other.queues_) {
    const std::scoped_lock lock(contexts_mutex);
    live_contexts().insert(std::ranges::find(live_contexts(), &other), this);
}

Context::~Context() {
    const std::scoped_lock lock(contexts_mutex);
    std::erase(live_contexts(), this);
}

void Context::finish() const {
    for (const backend::command_queue& each : queues_)
        each.finish();
}

std::ostream& operator<<(std::ostream& out, const Context& context) {
    return out << context.queue();
}

const Context& current_context() {
    const std::scoped_lock lock(contexts_mutex);
    if (live_contexts().empty())
        throw error("there is no current context; make a vex::Context first, or pass a list of queues");
    return *live_contexts().back();
}

void detail::make_current(const Context& context) {
    const std::scoped_lock lock(contexts_mutex);
    std::erase(live_contexts(), &context);
    live_contexts().push_back(&context);
}

void detail::throw_no_devices() {
    throw error(
        "the context has no devices. Check its filter and the OCL_* variables. If the machine has none, "
        "install a driver for its GPU, or pocl-opencl-icd to run OpenCL on the CPU");
}

} // namespace vex
