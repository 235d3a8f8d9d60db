#include "launch/status_board.hpp"

#include "base/sizes.hpp"
#include "launch/known_launches.hpp"
#include "runtime/memory/buffer.hpp"
#include "runtime/programs/rehearsal.hpp"
#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

namespace vex::detail {
namespace {

std::size_t board_bytes(std::size_t slots, std::size_t accumulator_bytes) {
    return (status_board::header_words + slots * divide_up(accumulator_bytes, sizeof(std::uint32_t))) *
           sizeof(std::uint64_t);
}

} // namespace

status_board& status_board::of(const backend::command_queue& queue) {
    return queue.state().engine_objects.get<status_board>();
}

status_board::lease status_board::take(const backend::command_queue& queue, std::size_t slots,
                                       std::size_t accumulator_bytes) {
    const std::size_t bytes = board_bytes(slots, accumulator_bytes);
    if (records_work()) {
        const buffer own(queue, bytes);
        fill_zero(queue, own);
        return {{}, own, 1};
    }

    std::unique_lock lock(mutex_);
    if (bytes > words_.bytes() || epoch_ == last_epoch) clear_for(queue, bytes);
    if (repeatable_call* const learner = repeatable_call::learner())
        learner->note_board(words_, slots, accumulator_bytes);
    return {std::move(lock), words_, ++epoch_};
}

buffer status_board::borrow(const backend::command_queue& queue, std::size_t slots,
                            std::size_t accumulator_bytes) {
    const std::size_t bytes = board_bytes(slots, accumulator_bytes);
    if (rehearsal::wanted() != nullptr) return {queue, bytes}; // this thread may hold a lease
    const std::scoped_lock lock(mutex_);
    if (bytes > words_.bytes()) {
        const unrecorded now;
        clear_for(queue, bytes);
    }
    return words_;
}

void status_board::clear_for(const backend::command_queue& queue, std::size_t bytes) {
    buffer cleared = bytes > words_.bytes() ? buffer(queue, bytes) : words_;
    cleared = cleared.resized(cleared.capacity());
    fill_zero(queue, cleared);
    words_ = cleared;
    epoch_ = 0;
}

void status_board::skip_to_epoch(std::uint32_t epoch) {
    const std::scoped_lock lock(mutex_);
    epoch_ = epoch;
}

} // namespace vex::detail
