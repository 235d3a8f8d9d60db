#include "algorithms/segments/offset_check.hpp"

#include "runtime/exchange/ranks.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/backend/event.hpp>

#include <cstring>
#include <utility>

namespace vex::detail {

struct offset_check::desk {
    explicit desk(const backend::command_queue& queue)
        : memory(queue, sizeof(findings)), notice(queue, sizeof(findings), nullptr, awaited_result),
          notice_on_host(notice.memory()->for_use_on(*queue.state().memory).on_host()) {
        if (notice_on_host != nullptr) queue.finish(); // work from its former life may still write it
    }

    buffer memory;
    buffer notice;
    std::byte* notice_on_host;
    bool is_clear = false;
    backend::event closed;

    // For a notice that is not on the host.
    std::unique_ptr<driver::stream> side_stream;
    std::unique_ptr<driver::pinned_memory> copy;
};

/// A queue keeps a desk, so a warm call has nothing to make, and most often nothing to clear.
struct offset_check::spare_desk {
    static std::unique_ptr<desk> exchange(const backend::command_queue& queue, std::unique_ptr<desk> given) {
        auto& spare = queue.state().engine_objects.get<spare_desk>();
        const std::scoped_lock lock(spare.mutex);
        spare.kept.swap(given);
        return given;
    }

    std::mutex mutex;
    std::unique_ptr<desk> kept;
};

offset_check::offset_check(backend::command_queue queue)
    : queue_(std::move(queue)), desk_(spare_desk::exchange(queue_, nullptr)) {
    require_unrecorded();
    if (!desk_) desk_ = std::make_unique<desk>(queue_);
    if (desk_->is_clear) return;
    fill_zero(queue_, desk_->memory);
    if (desk_->notice_on_host != nullptr) std::memset(desk_->notice_on_host, 0, sizeof(findings));
}

offset_check::offset_check(offset_check&&) noexcept = default;
offset_check::~offset_check() = default;

const buffer& offset_check::memory() const {
    return desk_->memory;
}

const buffer& offset_check::notice() const {
    return desk_->notice_on_host != nullptr ? desk_->notice : desk_->memory;
}

const std::byte* offset_check::fetch_notice() {
    if (desk_->notice_on_host != nullptr) return desk_->notice_on_host;
    if (!desk_->side_stream) desk_->side_stream = queue_.context().state().native->make_stream(0);
    if (!desk_->copy) desk_->copy = desk_->side_stream->allocate_pinned(sizeof(findings));
    desk_->side_stream->read(desk_->memory.memory()->for_use_on(*queue_.state().memory), 0, sizeof(findings),
                             desk_->copy->data());
    desk_->side_stream->finish();
    return desk_->copy->data();
}

void offset_check::close() {
    desk_->closed = backend::enqueue_marker(queue_);
}

offset_check::findings offset_check::read() {
    findings found;
    const backend::event closed = std::exchange(desk_->closed, {});
    if (closed != backend::event())
        fill_on_owner(queue_, std::as_writable_bytes(std::span(&found, 1)), [&] {
            closed.wait();
            std::memcpy(static_cast<void*>(&found), fetch_notice(), sizeof found);
        });
    desk_->is_clear = found == findings{};
    spare_desk::exchange(queue_, std::move(desk_));
    return found;
}

} // namespace vex::detail
