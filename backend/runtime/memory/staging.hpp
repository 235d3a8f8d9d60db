// Large transfers between ordinary host memory and a GPU. They go slice by slice through pinned buffers, so
// the host copies one slice while the bus moves another. One core copies far slower than the bus, so a long
// transfer is dealt to several lanes, each with a thread and two buffers.
#pragma once

#include "drivers/driver.hpp"

#include <array>
#include <functional>
#include <memory>
#include <mutex>

namespace vex::detail {

class staging {
public:
    static bool pays_for(const device_traits& device, std::size_t bytes) {
        return !device.is_host() && bytes > 2 * slice_bytes;
    }

    /// A driver reads even a few bytes faster into pinned memory.
    static bool pays_for_waiting_read(const device_traits& device) { return !device.is_host(); }

    /// Returns once `host` has been read.
    void write(driver::stream& stream, const driver::memory& to, std::size_t offset, std::size_t bytes,
               const std::byte* host);

    /// Returns once `host` has been written.
    void read(driver::stream& stream, const driver::memory& from, std::size_t offset, std::size_t bytes,
              std::byte* host);

private:
    static constexpr std::size_t slice_bytes = std::size_t{2} << 20;

    struct slot {
        std::unique_ptr<driver::pinned_memory> memory;
        std::unique_ptr<driver::event> in_use_until;
    };
    using lane = std::array<slot, 2>;

    /// The slot for the slice at `begin`, once the device is done with it.
    static slot& idle_slot(lane& slots, driver::stream& stream, std::size_t begin);

    /// Calls `move(slots, begin, end)` on ranges that cover the bytes.
    void in_lanes(std::size_t bytes, const std::function<void(lane&, std::size_t, std::size_t)>& move);

    std::mutex mutex_;
    std::array<lane, 8> lanes_;
};

} // namespace vex::detail
