#include "runtime/memory/staging.hpp"

#include "base/sizes.hpp"
#include "base/threads.hpp"

#include <algorithm>
#include <cstring>

namespace vex::detail {

staging::slot& staging::idle_slot(lane& slots, driver::stream& stream, std::size_t begin) {
    slot& chosen = slots[begin / slice_bytes % slots.size()];
    if (!chosen.memory) chosen.memory = stream.allocate_pinned(slice_bytes);
    if (chosen.in_use_until) chosen.in_use_until->wait();
    chosen.in_use_until.reset();
    return chosen;
}

void staging::in_lanes(std::size_t bytes, const std::function<void(lane&, std::size_t, std::size_t)>& move) {
    constexpr std::size_t least_lane_bytes = 8 * slice_bytes; // which repay a thread and its buffers
    const std::size_t share = round_up(divide_up(bytes, lanes_.size()), least_lane_bytes);
    const std::scoped_lock lock(mutex_);
    in_parallel(bytes, share,
                [&](std::size_t begin, std::size_t end) { move(lanes_[begin / share], begin, end); });
}

void staging::write(driver::stream& stream, const driver::memory& to, std::size_t offset, std::size_t bytes,
                    const std::byte* host) {
    in_lanes(bytes, [&](lane& slots, std::size_t first, std::size_t end) {
        for (std::size_t begin = first; begin < end; begin += slice_bytes) {
            const std::size_t size = std::min(slice_bytes, end - begin);
            slot& through = idle_slot(slots, stream, begin);
            std::memcpy(through.memory->data(), host + begin, size);
            stream.write(to, offset + begin, size, through.memory->data());
            through.in_use_until = stream.mark();
        }
    });
}

void staging::read(driver::stream& stream, const driver::memory& from, std::size_t offset, std::size_t bytes,
                   std::byte* host) {
    in_lanes(bytes, [&](lane& slots, std::size_t first, std::size_t end) {
        const auto size_at = [&](std::size_t begin) { return std::min(slice_bytes, end - begin); };
        const auto fetch = [&](std::size_t begin) {
            slot& through = idle_slot(slots, stream, begin);
            stream.read(from, offset + begin, size_at(begin), through.memory->data());
            if (bytes > slice_bytes)
                through.in_use_until = stream.mark();
            else
                stream.finish();
        };

        fetch(first);
        for (std::size_t begin = first; begin < end; begin += slice_bytes) {
            if (begin + slice_bytes < end) fetch(begin + slice_bytes);
            std::memcpy(host + begin, idle_slot(slots, stream, begin).memory->data(), size_at(begin));
        }
    });
}

} // namespace vex::detail
