#include "engines/verdict.hpp"

#include "runtime/buffer.hpp"
#include "runtime/state.hpp"

#include <cstring>

namespace vex::detail {

struct verdict::desk {
    explicit desk(const backend::command_queue& queue)
        : word(queue, sizeof(std::uint32_t)), side_stream(queue.context().state().native->make_stream(0)),
          copy(side_stream->allocate_pinned(word.bytes())) {
        fill_zero(queue, word);
    }

    buffer word;
    std::unique_ptr<driver::stream> side_stream;
    std::unique_ptr<driver::pinned_memory> copy;
    std::unique_ptr<driver::event> closed;
};

/// A queue keeps a desk whose word is known to be 0, so a warm call has nothing to make or to clear.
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
}

verdict::verdict(verdict&&) noexcept = default;
verdict::~verdict() = default;

const buffer& verdict::word() const {
    return desk_->word;
}

void verdict::close() {
    desk_->closed = queue_.state().stream->mark();
}

bool verdict::refuses() {
    std::uint32_t refused = 0;
    if (const auto closed = std::move(desk_->closed)) {
        closed->wait();
        desk_->side_stream->read(desk_->word.memory()->for_use_on(*queue_.state().memory), 0, sizeof refused,
                                 desk_->copy->data());
        desk_->side_stream->finish();
        std::memcpy(&refused, desk_->copy->data(), sizeof refused);
    }
    if (refused == 0) spare_desk::exchange(queue_, std::move(desk_));
    return refused != 0;
}

} // namespace vex::detail
