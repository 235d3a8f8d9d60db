// Hands out native handles, and adopts the caller's. A native object that we already stand for gives the
// handle that we have, so that caches and pools are shared and aliasing is seen.
#include "base/text.hpp"
#include "drivers/importer.hpp"
#include "generate/dialects.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/queues/registry.hpp"
#include "runtime/queues/state.hpp"

#include <vexil/backend/event.hpp>
#include <vexil/backend/kernel.hpp>

#include <algorithm>

namespace vex {
namespace detail {
namespace {

using driver::handle_text;
using driver::object_kind;

/// Makes looking for an object and listing a new one a single step.
std::mutex adoption_mutex;

const driver::importer& importer_of(const backend::driver& source) {
    if (source.importer == nullptr) throw error("adopt: this driver has no native objects");
    return *source.importer;
}

backend::context context_at(const backend::driver& source, const driver::origin& place) {
    const std::scoped_lock lock(adoption_mutex);
    const auto known = registry<context_state>::get().find(place.context, [&](const context_state& each) {
        return each.device.state().native->handle() == place.device;
    });
    if (known) return backend::context(known);
    const backend::device on = backend::device::adopt(source, place.device);
    return backend::context(
        make_state(on, importer_of(source).adopt_context(place.context, *on.state().native)));
}

backend::context context_of(const backend::driver& source, object_kind kind, native_handle handle) {
    return context_at(source, importer_of(source).origin_of(kind, handle, 0));
}

/// The same native context, for another of its devices.
backend::context moved_to(const backend::context& in, const backend::device& on) {
    if (in.device() == on) return in;
    return context_at(in.device().state().source,
                      {in.state().native->handle(), on.native(in.device().traits().language)});
}

void require_aligned(std::uintptr_t address, native_handle named, std::size_t alignment) {
    if (address % alignment != 0)
        throw error(formatted("adopt: the memory at {} is not aligned to the {} bytes that its items need",
                              handle_text(named), alignment));
}

} // namespace

void require_api(dialect wanted, dialect actual, const char* object) {
    if (wanted != actual)
        throw error(formatted("this {} belongs to {}, and cannot be used with {}", object,
                              row_of(actual).name, row_of(wanted).name));
}

native_handle buffer::native(dialect wanted) const {
    return memory_ ? memory_->hand_out(wanted, offset_, bytes_) : 0;
}

buffer buffer::adopt(const backend::driver& source, native_handle handle,
                     const backend::command_queue* queue) {
    const driver::importer& importer = importer_of(source);
    if (queue != nullptr) require_api(importer.language(), queue->device().traits().language, "queue");
    driver::foreign_memory found =
        importer.adopt_memory(handle, queue != nullptr ? queue->context().state().native.get() : nullptr);

    buffer adopted;
    adopted.offset_ = found.offset;
    adopted.bytes_ = found.bytes;
    const std::scoped_lock lock(adoption_mutex);
    adopted.memory_ = allocation::adopt(std::move(found), importer.language());

    // Our own buffers are longer than the vectors in them.
    const std::size_t end = std::max(adopted.memory_->shared_bytes(), adopted.offset_);
    adopted.bytes_ = std::min(adopted.bytes_, end - adopted.offset_);
    return adopted;
}

buffer buffer::adopt(const backend::driver& source, native_handle handle, const backend::command_queue& queue,
                     std::size_t items, std::size_t item_bytes, std::size_t item_alignment) {
    if (items == 0) return {};
    const buffer found = adopt(source, handle, &queue);
    found.require_usable_on(queue);

    const std::size_t room = found.bytes() / item_bytes;
    if (items != all_items && items > room)
        throw error(formatted("adopt: {} items of {} bytes, but the memory at {} has room for {}", items,
                              item_bytes, handle_text(handle), room));
    require_aligned(found.memory()->address() + found.offset(), handle, item_alignment);
    return found.window(0, std::min(items, room) * item_bytes);
}

buffer buffer::adopt_pointer(const backend::command_queue& queue, void* first, std::size_t items,
                             std::size_t item_bytes, std::size_t item_alignment) {
    const dialect language = queue.device().traits().language;
    if (language != dialect::cpu) {
        require_api(dialect::cuda, language, "queue");
        return adopt(queue.device().state().source, to_handle(first), queue, items, item_bytes,
                     item_alignment);
    }
    if (first == nullptr && items > 0) throw error("adopt: the pointer is null");
    require_aligned(to_handle(first), to_handle(first), item_alignment);
    return {queue, byte_count(items, item_bytes), first, use_host_pointer};
}

} // namespace detail

namespace backend {

using detail::native_handle;

native_handle device::native(api wanted) const {
    if (!state_) return 0;
    detail::require_api(wanted, traits().language, "device");
    return state_->native->handle();
}

device device::adopt(const driver& source, native_handle handle) {
    return device(
        std::make_shared<detail::device_state>(source, detail::importer_of(source).adopt_device(handle)));
}

native_handle context::native(api wanted) const {
    if (!state_) return 0;
    detail::require_api(wanted, device().traits().language, "context");
    return state_->native->handle();
}

context context::adopt(const driver& source, native_handle handle) {
    return detail::context_of(source, detail::object_kind::context, handle);
}

command_queue::command_queue(const backend::context& in, const backend::device& on,
                             command_queue_properties properties)
    : command_queue(detail::moved_to(in, on), properties) {}

native_handle command_queue::native(api wanted) const {
    if (!state_) return 0;
    detail::require_api(wanted, device().traits().language, "queue");
    return state_->stream->handle();
}

command_queue command_queue::adopt(const driver& source, native_handle handle, const backend::context& in) {
    const detail::driver::importer& importer = detail::importer_of(source);
    const native_handle wanted = in.native(importer.language());
    const detail::driver::origin place = importer.origin_of(detail::object_kind::stream, handle, wanted);
    if (wanted != 0 && place.context != wanted)
        throw vex::error(detail::formatted("adopt: the queue {} belongs to the context {}, not to {}",
                                           detail::handle_text(handle), detail::handle_text(place.context),
                                           detail::handle_text(wanted)));

    const backend::context home = wanted != 0 ? in : detail::context_at(source, place);
    const std::scoped_lock lock(detail::adoption_mutex);
    const auto known =
        detail::registry<detail::queue_state>::get().find(handle, [&](const detail::queue_state& each) {
            return wanted != 0 ? each.context == in : each.context.state().native->handle() == place.context;
        });
    if (known) return command_queue(known);
    return command_queue(
        detail::make_state(home, place.properties, importer.adopt_stream(handle, *home.state().native)));
}

native_handle event::native(api wanted) const {
    if (!state_) return 0;
    detail::require_api(wanted, context().device().traits().language, "event");
    return state_->native->handle();
}

event event::adopt(const driver& source, native_handle handle) {
    const backend::context in = detail::context_of(source, detail::object_kind::event, handle);
    return event(std::make_shared<detail::event_state>(
        detail::event_state{in, source.importer->adopt_event(handle, *in.state().native)}));
}

native_handle program::native(api wanted) const {
    if (!state_) return 0;
    detail::require_api(wanted, state_->language, "program");
    return state_->native->handle();
}

program program::adopt(const driver& source, native_handle handle) {
    const auto in = detail::context_of(source, detail::object_kind::program, handle).state().native;
    return program(std::make_shared<detail::compiled_program>(detail::compiled_program{
        in, source.importer->adopt_program(handle, *in), source.importer->language()}));
}

native_handle kernel::native(api wanted) const {
    if (!code_) return 0;
    detail::require_api(wanted, code_->program->language, "kernel");
    return code_->native->handle();
}

} // namespace backend
} // namespace vex
