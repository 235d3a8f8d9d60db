#include "runtime/programs/launch.hpp"

#include "base/text.hpp"
#include "base/threads.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <cstring>

namespace vex::detail {

pending_launch::pending_launch(const backend::command_queue& queue, const argument_list& first)
    : handle_(queue), queue_(queue.state()) {
    require_unforked();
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

void pending_launch::add_pointer(allocation* memory, std::size_t offset, std::size_t bytes, memory_use kind) {
    const driver::memory* usable = memory != nullptr ? &memory->for_use_on(*queue_.memory, kind) : nullptr;
    if (memory != nullptr && kind == memory_use::write) maybe_written_.push_back(memory);
    arguments_.emplace_back() = {driver::argument::kind::buffer, nullptr, usable, bytes, offset};
    parameter_bytes_ += sizeof(void*);
}

void pending_launch::add_index_report() {
    arguments_.emplace_back() = {driver::argument::kind::buffer, nullptr,
                                 &queue_.indices.report(*queue_.stream), index_watch::report_bytes};
    parameter_bytes_ += sizeof(void*);
    checks_indices_ = true;
}

void pending_launch::run(const std::shared_ptr<const compiled_kernel>& code,
                         const driver::grid& shape) const {
    const compiled_kernel& kernel = *code;
    const context_state& context = queue_.context.state();
    if (!kernel.program->context->is_same_as(*context.native))
        throw error(formatted("kernel {} was built for another context; build one for each", kernel.name));
    if (const std::size_t limit = context.device.traits().parameter_bytes; parameter_bytes_ > limit)
        throw error(formatted("kernel {}: its arguments take {} bytes, and {} allows {}; split the "
                              "expression, or put large values in a vector",
                              kernel.name, parameter_bytes_, context.device.name(), limit));

    if (work_recorder* const log = work_recorder::current()) return record(*log, code, shape);
    queue_.stream->launch(*kernel.native, shape, {arguments_.data(), arguments_.size()});
    if (checks_indices_) queue_.indices.expect();
    ++queue_.launches;

    // Threads may share memory that their kernels in fact only read. Another may thus have marked this queue
    // just before the launch, and crossed it off the memory's users.
    for (allocation* memory : maybe_written_)
        memory->for_use_on(*queue_.memory, memory_use::read);
}

void pending_launch::record(work_recorder& log, const std::shared_ptr<const compiled_kernel>& code,
                            const driver::grid& shape) const {
    std::vector<driver::argument> kept(arguments_.begin(), arguments_.end());
    const auto values = std::make_shared<std::vector<std::byte>>(parameter_bytes_);
    std::byte* next = values->data();
    for (driver::argument& each : kept) {
        if (each.what != driver::argument::kind::value) continue;
        each.value = std::memcpy(next, each.value, each.bytes);
        next += each.bytes;
    }
    log.add(
        {handle_, step_kind::launch, [code, shape, kept = std::move(kept), values](driver::stream& stream) {
             stream.launch(*code->native, shape, kept);
         }});
}

} // namespace vex::detail
