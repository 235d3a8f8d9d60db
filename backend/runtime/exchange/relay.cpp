#include "runtime/exchange/relay.hpp"

#include "base/threads.hpp"

#include <algorithm>
#include <cstring>
#include <utility>

namespace vex::detail {

relay::~relay() {
    if (!server_.joinable()) return;
    {
        const std::scoped_lock lock(mutex_);
        is_ending_ = true;
    }
    changed_.notify_one();
    server_.join();
}

void relay::send(const stream_place& from, const stream_place& to, std::size_t bytes) {
    require_unforked(); // a child has no thread that would make room
    const std::scoped_lock lock(sending_);
    for (slot& each : slots_) {
        if (!each.sent) each.sent = from.stream.allocate_pinned(slice_bytes);
        if (!each.received) each.received = to.stream.allocate_pinned(slice_bytes);
    }
    for (std::size_t done = 0; done < bytes; done += slice_bytes)
        send_slice(from, to, done, std::min(slice_bytes, bytes - done));
}

void relay::send_slice(const stream_place& from, const stream_place& to, std::size_t done,
                       std::size_t bytes) {
    slot& through = slots_.at(sent_ % slots_.size());
    std::unique_lock lock(mutex_);
    has_room_.wait(lock, [&] { return waiting_.size() < most_waiting; });
    if (waiting_.size() >= slots_.size())
        waiting_[waiting_.size() - slots_.size()].next_sender = from.stream.hold();
    const bool is_idle = waiting_.empty();
    lock.unlock();

    from.stream.read(from.memory, from.offset + done, bytes, through.sent->data());
    slice next{through, bytes, from.stream.mark(), through.written};
    if (is_idle && next.read->is_complete() && (!through.written || through.written->is_complete())) {
        std::memcpy(through.received->data(), through.sent->data(), bytes);
    } else {
        next.receiver = to.stream.hold();
        lock.lock();
        if (!server_.joinable()) server_ = std::thread(&relay::serve, this);
        waiting_.push_back(std::move(next));
        lock.unlock();
        changed_.notify_one();
    }
    ++sent_;
    to.stream.write(to.memory, to.offset + done, bytes, through.received->data());
    through.written = to.stream.mark();
}

// A slice needs only work that was queued before it, so taking them in order cannot deadlock.
void relay::serve() {
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [&] { return is_ending_ || !waiting_.empty(); });
        if (waiting_.empty()) return;
        const slice& first = waiting_.front();
        lock.unlock();
        try {
            first.read->wait();
            if (first.written_before) first.written_before->wait();
            std::memcpy(first.through.received->data(), first.through.sent->data(), first.bytes);
            lock.lock();
        } catch (...) {
            lock.lock();
            failure_ = std::current_exception();
        }
        waiting_.pop_front(); // which opens its gates
        has_room_.notify_one();
    }
}

void relay::raise() {
    const std::scoped_lock lock(mutex_);
    if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
}

std::shared_ptr<relay> relay_set::from(const std::shared_ptr<driver::stream>& sender) {
    const std::scoped_lock lock(mutex_);
    if (const auto known = relays_.find(sender); known != relays_.end()) return known->second;
    std::erase_if(relays_, [](const auto& entry) { return entry.first.expired(); });

    // A relay's thread is not there in a forked child, which must leave it alone.
    const auto end = [](const relay* ended) {
        if (!is_forked()) delete ended;
    };
    is_used_ = true;
    return relays_[sender] = std::shared_ptr<relay>(new relay, end);
}

void relay_set::raise() {
    if (!is_used_) return;
    const std::scoped_lock lock(mutex_);
    for (const auto& [sender, each] : relays_)
        each->raise();
}

} // namespace vex::detail
