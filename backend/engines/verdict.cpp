#include "engines/verdict.hpp"

#include "runtime/buffer.hpp"
#include "runtime/ranks.hpp"
#include "runtime/state.hpp"

#include <cstring>

namespace vex::detail {

struct verdict::desk {
    explicit desk(const backend::command_queue& queue)
        : memory(queue, sizeof(findings)), notice(queue, sizeof(findings), nullptr, awaited_result),
          notice_on_host(notice.memory()->for_use_on(*queue.state().memory).on_host()) {
        if (notice_on_host != nullptr) queue.finish(); // work from its former life may still write it
    }

    buffer memory;
    buffer notice;
    std::byte* notice_on_host;
    bool is_clear = false;
    std::unique_ptr<driver::event> closed;

    // For a notice that is not on the host.
    std::unique_ptr<driver::stream> side_stream;
    std::unique_ptr<driver::pinned_memory> copy;
};

/// A queue keeps a desk, so a warm call has nothing to make, and most often nothing to clear.
struct verdict::spare_desk {
    static std::unique_ptr<desk> exchange(const backend::command_queue& queue, std::unique_ptr<desk> given) {
        auto& spare = queue.state().engine_objects.get<spare_desk>();
        const std::scoped_lock lock(spare.mutex);
        spare.kept.swap(given);
        return given;
    }

    std::mutex mutex;
    std::unique_ptr<desk> kept;
};

verdict::verdict(backend::command_queue queue)
    : queue_(std::move(queue)), desk_(spare_desk::exchange(queue_, nullptr)) {
    if (!desk_) desk_ = std::make_unique<desk>(queue_);
    if (desk_->is_clear) return;
    fill_zero(queue_, desk_->memory);
    if (desk_->notice_on_host != nullptr) std::memset(desk_->notice_on_host, 0, sizeof(findings));
}

verdict::verdict(verdict&&) noexcept = default;
verdict::~verdict() = default;

const buffer& verdict::memory() const {
    return desk_->memory;
}

const buffer& verdict::notice() const {
    return desk_->notice_on_host != nullptr ? desk_->notice : desk_->memory;
}

const std::byte* verdict::fetch_notice() {
    if (desk_->notice_on_host != nullptr) return desk_->notice_on_host;
    if (!desk_->side_stream) desk_->side_stream = queue_.context().state().native->make_stream(0);
    if (!desk_->copy) desk_->copy = desk_->side_stream->allocate_pinned(sizeof(findings));
    desk_->side_stream->read(desk_->memory.memory()->for_use_on(*queue_.state().memory), 0, sizeof(findings),
                             desk_->copy->data());
    desk_->side_stream->finish();
    return desk_->copy->data();
}

void verdict::close() {
    desk_->closed = queue_.state().stream->mark();
}

verdict::findings verdict::read() {
    findings found;
    const auto closed = std::move(desk_->closed);
    if (closed && ranks_of(queue_).size() > 1) {
        desk_->memory.read_bytes(queue_, 0, sizeof found, &found, completion::blocking);
    } else if (closed) {
        closed->wait();
        std::memcpy(static_cast<void*>(&found), fetch_notice(), sizeof found);
    }
    desk_->is_clear = found == findings{};
    spare_desk::exchange(queue_, std::move(desk_));
    return found;
}

} // namespace vex::detail
