#include "launch/status_board.hpp"

#include "base/sizes.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <optional>

namespace vex::detail {

status_board& status_board::of(const backend::command_queue& queue) {
    return queue.state().engine_objects.get<status_board>();
}

status_board::lease status_board::take(const backend::command_queue& queue, std::size_t slots,
                                       std::size_t accumulator_bytes, kernel_kind kind) {
    const std::size_t bytes =
        (header_words + slots * divide_up(accumulator_bytes, sizeof(std::uint32_t))) * sizeof(std::uint64_t);
    if (records_work()) {
        std::optional<unrecorded> only_once;
        if (kind == kernel_kind::takes_posts) only_once.emplace();
        const buffer own(queue, bytes);
        fill_zero(queue, own);
        return {{}, own, 1};
    }

    std::unique_lock lock(mutex_);
    if (bytes > words_.bytes() || epoch_ == last_epoch) {
        buffer cleared = bytes > words_.bytes() ? buffer(queue, bytes) : words_;
        cleared = cleared.resized(cleared.capacity());
        fill_zero(queue, cleared);
        words_ = cleared;
        epoch_ = 0;
    }
    return {std::move(lock), words_, ++epoch_};
}

void status_board::skip_to_epoch(std::uint32_t epoch) {
    const std::scoped_lock lock(mutex_);
    epoch_ = epoch;
}

} // namespace vex::detail
