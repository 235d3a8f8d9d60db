#include "runtime/launch.hpp"

#include "core/concat.hpp"
#include "runtime/state.hpp"

namespace vex::detail {

pending_launch::pending_launch(const backend::command_queue& queue, const argument_list& first)
    : queue_(queue.state()) {
    for (const auto& [what, memory, offset, bytes] : first.entries()) {
        if (what == argument_list::kind::value) add_value(first.values() + offset, bytes);
        if (what == argument_list::kind::buffer) add_pointer(memory.get(), offset, bytes);
        if (what == argument_list::kind::shared_memory) {
            arguments_.push_back({driver::argument::kind::shared_memory, nullptr, nullptr, bytes});
            parameter_bytes_ += sizeof(void*);
        }
    }
}

void pending_launch::add_value(const void* value, std::size_t bytes) {
    arguments_.emplace_back() = {driver::argument::kind::value, value, nullptr, bytes};
    parameter_bytes_ += bytes;
}

void pending_launch::add_pointer(allocation* memory, std::size_t offset, std::size_t bytes) {
    const driver::memory* usable = memory != nullptr ? &memory->for_use_on(*queue_.memory) : nullptr;
    arguments_.emplace_back() = {driver::argument::kind::buffer, nullptr, usable, bytes, offset};
    parameter_bytes_ += sizeof(void*);
}

void pending_launch::run(const compiled_kernel& kernel, const driver::grid& shape) const {
    const context_state& context = queue_.context.state();
    if (!kernel.program->context->is_same_as(*context.native))
        throw error(concat("kernel ", kernel.name, " was built for another context; build one for each"));
    if (const std::size_t limit = context.device.traits().parameter_bytes; parameter_bytes_ > limit)
        throw error(concat("kernel ", kernel.name, ": its arguments take ", parameter_bytes_, " bytes, and ",
                           context.device.name(), " allows ", limit,
                           "; split the expression, or put large values in a vector"));

    queue_.stream->launch(*kernel.native, shape, {arguments_.data(), arguments_.size()});
    ++queue_.launches;
}

} // namespace vex::detail
