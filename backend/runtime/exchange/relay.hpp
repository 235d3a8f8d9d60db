// Takes bytes to a queue from one in another context, where the driver offers no path. The sender reads them
// into pinned memory, a thread of the relay's own moves them to pinned memory of the receiver's context, and
// the receiver writes them from there. Gates hold each queue back until its turn, so the caller goes on,
// unless it is far ahead of the devices.
#pragma once

#include "drivers/driver.hpp"

#include <array>
#include <atomic>
#include <condition_variable>
#include <deque>
#include <exception>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

namespace vex::detail {

/// Some place in a device's memory, and the stream that works on it.
struct stream_place {
    driver::stream& stream;
    const driver::memory& memory;
    std::size_t offset;
};

/// One relay serves one pair of streams, which have gates.
class relay {
public:
    relay() = default;
    relay(const relay&) = delete;
    relay& operator=(const relay&) = delete;
    ~relay();

    void send(const stream_place& from, const stream_place& to, std::size_t bytes);

    /// Throws, once, if a sender has failed, since the receiver then got wrong bytes.
    void raise();

private:
    static constexpr std::size_t slice_bytes = std::size_t{2} << 20;

    // NVIDIA's driver searches all its queued commands for gates, again and again. Without a limit, the time
    // of a loop would grow with the square of its rounds.
    static constexpr std::size_t most_waiting = 128;

    struct slot {
        std::unique_ptr<driver::pinned_memory> sent;
        std::unique_ptr<driver::pinned_memory> received;
        std::shared_ptr<driver::event> written; ///< the receiver is then done with its side
    };

    struct slice {
        const slot& through;
        std::size_t bytes;
        std::unique_ptr<driver::event> read;
        std::shared_ptr<driver::event> written_before;
        std::unique_ptr<driver::gate> receiver{};
        std::unique_ptr<driver::gate> next_sender{}; ///< of the slice that wants the slot next
    };

    void send_slice(const stream_place& from, const stream_place& to, std::size_t done, std::size_t bytes);
    void serve();

    std::mutex sending_; ///< keeps the slices in the order of their gates
    std::array<slot, 2> slots_;
    std::size_t sent_ = 0;

    std::mutex mutex_; ///< of all that follows
    std::condition_variable changed_;
    std::condition_variable has_room_;
    std::deque<slice> waiting_;
    bool is_ending_ = false;
    std::exception_ptr failure_;
    std::thread server_;
};

/// The relays that lead to one queue.
class relay_set {
public:
    std::shared_ptr<relay> from(const std::shared_ptr<driver::stream>& sender);
    void raise();

private:
    std::mutex mutex_;
    std::map<std::weak_ptr<driver::stream>, std::shared_ptr<relay>, std::owner_less<>> relays_;
    std::atomic<bool> is_used_ = false;
};

} // namespace vex::detail
