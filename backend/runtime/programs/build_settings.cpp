#include "runtime/programs/build_settings.hpp"

#include "base/text.hpp"
#include "generate/device_text.hpp"
#include "generate/kernel_files.hpp"
#include "runtime/queues/state.hpp"

#include <vexil/backend/source_generator.hpp>
#include <vexil/compiled/base/lifetimes.hpp>

#include <map>
#include <set>

namespace vex {
namespace detail {

build_settings& build_settings::of(const device_traits& device) {
    static std::mutex mutex;
    static immortal<std::map<std::string, build_settings>> by_device;
    const std::scoped_lock lock(mutex);
    return (*by_device)[device.identity];
}

std::shared_ptr<const build_texts> build_settings::current() const {
    static const immortal<std::shared_ptr<const build_texts>> none{std::make_shared<build_texts>()};
    if (!was_ever_set_) return *none;
    const std::scoped_lock lock(mutex_);
    return current_;
}

void build_settings::push(build_stack stack, const std::string& text) {
    const std::scoped_lock lock(mutex_);
    entries(stack).push_back(text);
    refresh();
}

void build_settings::pop(build_stack stack) {
    const std::scoped_lock lock(mutex_);
    if (!entries(stack).empty()) entries(stack).pop_back();
    refresh();
}

void build_settings::refresh() {
    build_texts texts{join(entries(build_stack::options), " "), join(entries(build_stack::header), "\n"), {}};
    if (!texts.options.empty() || !texts.header.empty())
        texts.id = hasher().add(texts.options).add(texts.header).finish();
    current_ = std::make_shared<build_texts>(std::move(texts));
    was_ever_set_ = true;
}

namespace {

std::set<build_settings*> settings_of(const some_queues& queues) {
    std::set<build_settings*> settings;
    for (const backend::command_queue& queue : queues.list)
        settings.insert(&queue.device().state().settings);
    return settings;
}

} // namespace

void push_build_text(build_stack stack, const some_queues& queues, const std::string& text) {
    for (build_settings* settings : settings_of(queues))
        settings->push(stack, text);
}

void pop_build_text(build_stack stack, const some_queues& queues) {
    for (build_settings* settings : settings_of(queues))
        settings->pop(stack);
}

} // namespace detail

std::string get_compile_options(const backend::command_queue& queue) {
    return queue.device().state().settings.current()->options;
}

std::string get_program_header(const backend::command_queue& queue) {
    return queue.device().state().settings.current()->header;
}

std::string backend::standard_kernel_header(const command_queue& queue) {
    return detail::formatted("{}{}{}\n", detail::prelude(queue.device().traits().language),
                             detail::line_marker(1, "program header"), get_program_header(queue));
}

backend::source_generator::source_generator(const command_queue& queue, bool standard_header)
    : source_generator(queue.device().traits(), standard_header ? standard_kernel_header(queue) : "") {}

} // namespace vex
