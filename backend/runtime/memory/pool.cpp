#include "runtime/memory/pool.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "runtime/queues/registry.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/error.hpp>

#include <malloc.h>

#include <algorithm>
#include <atomic>

namespace vex::detail {
namespace {

constexpr std::size_t granule = 256;
constexpr std::size_t most_free_buffers = 256;
constexpr std::size_t slack_divisor = 4;      ///< a reused buffer is at most a quarter larger than asked
constexpr std::size_t free_share_divisor = 4; ///< a pool keeps at most a quarter of the device's memory
constexpr std::size_t near_divisor = 16;
constexpr std::size_t negligible_bytes = 64 << 10;

std::atomic<std::uint64_t> pools_made = 0;

bool serves(std::size_t capacity, std::size_t wanted, std::size_t divisor = slack_divisor) {
    return capacity - wanted <= wanted / divisor;
}

} // namespace

pool::pool(std::shared_ptr<driver::context> context, std::shared_ptr<driver::stream> stream,
           const device_traits& device)
    : context_(std::move(context)), stream_(std::move(stream)), device_(device), serial_(++pools_made) {}

std::shared_ptr<pool> pool::make(std::shared_ptr<driver::context> context,
                                 std::shared_ptr<driver::stream> stream, const device_traits& device) {
    return registry<pool>::get().add(
        0, std::shared_ptr<pool>(new pool(std::move(context), std::move(stream), device)));
}

std::shared_ptr<allocation> pool::wrap(std::unique_ptr<driver::memory> memory, std::size_t capacity) {
    return std::shared_ptr<allocation>(new allocation(*this, std::move(memory), capacity));
}

std::shared_ptr<allocation> pool::allocate(std::size_t bytes) {
    const std::size_t wanted = bytes > device_.max_buffer_bytes - granule ? bytes : round_up(bytes, granule);
    work_recorder* const log = work_recorder::current();
    if (log == nullptr) return find_or_make(wanted);

    if (auto spare = log->spare_scratch(*this, wanted, wanted + wanted / slack_divisor)) return spare;
    auto made = find_or_make(wanted);
    log->note_scratch(*this, made);
    return made;
}

std::shared_ptr<allocation> pool::find_or_make(std::size_t wanted) {
    require_unforked();
    std::unique_lock lock(mutex_);
    const auto fit = free_.lower_bound(wanted);
    const bool is_found = fit != free_.end() && serves(fit->first, wanted);
    idle_bytes_ -= std::min(idle_bytes_, is_found ? fit->first : wanted);
    if (is_found) {
        auto taken = free_.extract(fit);
        counts_.pooled_bytes -= taken.key();
        lock.unlock();
        return wrap(std::move(taken.mapped().memory), taken.key());
    }
    lock.unlock();
    return wrap(ask_driver(wanted, backend::MEM_READ_WRITE, nullptr), wanted);
}

std::shared_ptr<allocation> pool::allocate_special(std::size_t bytes, backend::mem_flags flags, void* host) {
    auto made = wrap(ask_driver(bytes, flags, host), bytes);
    made->is_ordinary_ = false;
    made->reusable_ = false;
    if (host != nullptr) made->address_ = to_handle(host);
    if (flags == shared_with_host) made->address_ = made->memory_->shared_address();
    return made;
}

std::shared_ptr<allocation> pool::allocate_result(std::size_t bytes) {
    if (bytes > granule) return allocate(bytes);
    std::unique_ptr<driver::memory> memory;
    if (const std::scoped_lock lock(mutex_); !free_results_.empty()) {
        memory = std::move(free_results_.back());
        free_results_.pop_back();
    }
    if (!memory) memory = stream_->allocate_on_host(granule);
    return memory ? wrap(std::move(memory), granule) : allocate(bytes);
}

std::unique_ptr<driver::memory> pool::ask_driver(std::size_t bytes, backend::mem_flags flags, void* host) {
    int status = 0;
    for (int attempt = 0; attempt < 2; ++attempt) {
        if (attempt > 0)
            for (const auto& each : registry<pool>::get().all())
                each->release();
        if (bytes > device_.max_buffer_bytes) continue;
        try {
            auto memory = flags == shared_with_host ? stream_->allocate_shared(bytes)
                                                    : stream_->allocate(bytes, flags, host);
            const std::scoped_lock lock(mutex_);
            ++counts_.allocations;
            counts_.allocated_bytes += bytes;
            return memory;
        } catch (const backend::out_of_memory& shortage) {
            status = shortage.err();
        }
    }
    throw backend::out_of_memory(
        formatted("out of memory on {}: asked for {} bytes; it allows {} in one buffer and {} in all",
                  device_.name, bytes, device_.max_buffer_bytes, device_.memory_bytes),
        status);
}

void pool::keep(std::unique_ptr<driver::memory> memory, std::size_t capacity) {
    const std::size_t most_bytes = device_.memory_bytes / free_share_divisor;
    if (capacity > most_bytes) return;

    const std::scoped_lock lock(mutex_);
    if (memory->on_host() != nullptr) return free_results_.push_back(std::move(memory));
    free_.emplace(capacity, free_buffer{std::move(memory), ++clock_});
    counts_.pooled_bytes += capacity;
    idle_bytes_ += capacity;
    most_idle_bytes_ = std::max({most_idle_bytes_, idle_bytes_, negligible_bytes});
    if (!limits_.empty()) return drop_over_limit(*limits_.begin());
    drop_outgrown(2 * most_idle_bytes_, near_divisor);
    drop_outgrown(4 * most_idle_bytes_, slack_divisor);
    drop_oldest(std::min(most_bytes, 4 * most_idle_bytes_));
}

// The C library would keep the memory in turn.
void pool::trim(std::size_t most_bytes) {
    const std::scoped_lock lock(mutex_);
    const std::size_t before = counts_.pooled_bytes;
    drop_oldest(most_bytes);
    if (counts_.pooled_bytes < before) malloc_trim(0);
}

std::shared_ptr<void> pool::limit_to(std::size_t most_bytes) {
    trim(most_bytes);
    std::unique_lock lock(mutex_);
    const auto limit = limits_.insert(most_bytes);
    lock.unlock();
    return {nullptr, [self = shared_from_this(), limit](void*) {
                const std::scoped_lock again(self->mutex_);
                self->limits_.erase(limit);
            }};
}

// Half of the limit is for what the C library keeps, since asking it to give that back takes a while.
void pool::drop_over_limit(std::size_t limit) {
    const std::size_t before = counts_.pooled_bytes;
    drop_oldest(limit / 2);
    dropped_bytes_ += before - counts_.pooled_bytes;
    if (dropped_bytes_ <= std::max(limit / 2, negligible_bytes)) return;
    dropped_bytes_ = 0;
    malloc_trim(0);
}

void pool::drop_oldest(std::size_t most_bytes) {
    while (free_.size() > most_free_buffers || counts_.pooled_bytes > most_bytes) {
        const auto oldest =
            std::ranges::min_element(free_, {}, [](const auto& entry) { return entry.second.freed_at; });
        counts_.pooled_bytes -= oldest->first;
        free_.erase(oldest);
    }
}

// From the largest down, so that a buffer never makes way for one that goes too.
void pool::drop_outgrown(std::size_t most_bytes, std::size_t divisor) {
    if (counts_.pooled_bytes <= most_bytes) return;
    for (auto kept = std::prev(free_.end()); kept != free_.begin() && counts_.pooled_bytes > most_bytes;) {
        const auto smaller = std::prev(kept);
        if (smaller->first == kept->first || !serves(kept->first, smaller->first, divisor)) {
            kept = smaller;
            continue;
        }
        counts_.pooled_bytes -= smaller->first;
        free_.erase(smaller);
    }
}

void pool::release() {
    {
        const std::scoped_lock lock(mutex_);
        idle_bytes_ = most_idle_bytes_ = 0;
        if (free_.empty()) return;
        free_.clear();
        counts_.pooled_bytes = 0;
    }
    // A driver frees a buffer only when the work that uses it is done.
    drain();
}

void pool::drain() {
    ++waits_;
    stream_->drain();
}

void pool::add_counts(backend::statistics& sum) const {
    const std::scoped_lock lock(mutex_);
    sum.waits += waits_;
    sum.allocations += counts_.allocations;
    sum.allocated_bytes += counts_.allocated_bytes;
    sum.pooled_bytes += counts_.pooled_bytes;
}

} // namespace vex::detail
