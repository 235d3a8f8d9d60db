// Host memory that a device reads at the bus's full speed, with no copy on the way.
#pragma once

#include "runtime/queues/state.hpp"
#include "runtime/recording/recorder.hpp"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

namespace vex::detail {

class pinned_bytes {
public:
    pinned_bytes(backend::command_queue queue, std::size_t size)
        : queue_(std::move(queue)), memory_(queue_.state().stream->allocate_pinned(size)), size_(size) {}

    char* data() const { return reinterpret_cast<char*>(memory_->data()); }
    std::size_t size() const { return size_; }

    /// Keeps the contents.
    void grow(std::size_t size) {
        pinned_bytes larger(queue_, size);
        std::copy_n(data(), size_, larger.data());
        *this = std::move(larger);
    }

private:
    backend::command_queue queue_;
    std::unique_ptr<driver::pinned_memory> memory_;
    std::size_t size_;
};

/// Hands the bytes straight to the driver, which is fastest if they are pinned. They must fit. Blocks.
inline void write_unstaged(const backend::command_queue& queue, std::string_view from, const buffer& to) {
    if (from.empty()) return;
    require_unrecorded();
    queue_state& state = queue.state();
    state.transferred_bytes += from.size();
    state.stream->write(to.memory()->for_use_on(*state.memory), to.offset(), from.size(), from.data());
    queue.finish();
}

} // namespace vex::detail
