// Large transfers between ordinary host memory and a GPU. They go slice by slice through pinned buffers, so
// the host copies one slice while the bus moves another.
#pragma once

#include "driver/driver.hpp"

#include <array>
#include <memory>
#include <mutex>

namespace vex::detail {

class staging {
public:
    static constexpr std::size_t slice_bytes = std::size_t{4} << 20;

    static bool pays_for(const device_traits& device, std::size_t bytes) {
        return !device.is_host() && bytes > slice_bytes;
    }

    /// A driver reads even a few bytes faster into pinned memory, and such reads end every reduction.
    static bool pays_for_waiting_read(const device_traits& device) { return !device.is_host(); }

    /// Returns once `host` has been read.
    void write(driver::stream& stream, const driver::memory& to, std::size_t offset, std::size_t bytes,
               const std::byte* host);

    /// Returns once `host` has been written.
    void read(driver::stream& stream, const driver::memory& from, std::size_t offset, std::size_t bytes,
              std::byte* host);

private:
    struct slot {
        std::unique_ptr<driver::pinned_memory> memory;
        std::unique_ptr<driver::event> in_use_until;
    };

    /// The slot for a slice, once the device is done with it.
    slot& idle_slot(driver::stream& stream, std::size_t slice);

    std::mutex mutex_;
    std::array<slot, 2> slots_;
};

} // namespace vex::detail
