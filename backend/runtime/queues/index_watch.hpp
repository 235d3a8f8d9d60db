// The host's side of kernels/thread/index_check.cl. A kernel that meets an index out of range, or too little
// room, leaves a report, and the next wait on its queue turns that into an error.
#pragma once

#include "drivers/driver.hpp"

#include <atomic>
#include <memory>
#include <mutex>

namespace vex::detail {

class index_watch {
public:
    /// The report is followed by room for an item of up to this size.
    static constexpr std::size_t largest_item = 1 << 16;
    static constexpr std::size_t report_bytes = 128 + largest_item;

    /// The kernel's argument. Call expect() once the kernel is queued.
    const driver::memory& report(driver::stream& stream);
    void expect() { is_expected_ = true; }

    /// Queues what brings the report to the host. Call it ahead of a wait, or of an event that the host may
    /// wait for.
    void fetch(driver::stream& stream);

    /// After the wait: throws if there is a report, and clears it.
    void raise(driver::stream& stream);

private:
    std::mutex mutex_;
    std::unique_ptr<driver::memory> report_;
    std::unique_ptr<driver::pinned_memory> copy_; ///< null if the report itself is on the host
    std::atomic<std::byte*> on_host_ = nullptr;
    std::atomic<bool> is_expected_ = false;
};

} // namespace vex::detail
