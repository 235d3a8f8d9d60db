// The host's side of kernels/thread/status_board.cl. A queue keeps one board for all its kernels. Each launch
// gets a new epoch, so the board is cleared only when it grows or the epochs run out.
#pragma once

#include <vexil/backend/device_vector.hpp>

#include <cstddef>
#include <cstdint>
#include <mutex>

namespace vex::detail {

class status_board {
public:
    static constexpr std::size_t header_words = 16;
    static constexpr std::uint32_t last_epoch = (std::uint32_t{1} << 30) - 1;

    /// The board, for one launch, which takes the two as adjacent arguments. It must be queued before the
    /// lease ends.
    struct lease {
        std::unique_lock<std::mutex> lock;
        buffer words;
        std::uint32_t epoch = 0; ///< never 0 once taken
    };

    static status_board& of(const backend::command_queue& queue);

    /// A recorded launch has the same epoch in every replay, so it gets a clear board of its own.
    lease take(const backend::command_queue& queue, std::size_t slots, std::size_t accumulator_bytes);

    /// For a launch that takes all its posts down again. It uses the epoch 0, which no other does.
    buffer borrow(const backend::command_queue& queue, std::size_t slots, std::size_t accumulator_bytes);

    /// Skips ahead, so that a test can reach the wrap-around.
    void skip_to_epoch(std::uint32_t epoch);

private:
    void clear_for(const backend::command_queue& queue, std::size_t bytes);

    std::mutex mutex_;
    buffer words_;
    std::uint32_t epoch_ = 0;
};

} // namespace vex::detail
