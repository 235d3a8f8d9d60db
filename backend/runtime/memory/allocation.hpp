// One piece of device memory, and what is known about who else uses it.
#pragma once

#include "drivers/importer.hpp"

#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

namespace vex::detail {

class pool;

/// The address of device memory is a multiple of this, unless the memory is the caller's own.
inline constexpr std::size_t memory_alignment = 64;

/// Work that only may write counts as a write.
enum class memory_use { read, write };

class allocation : public std::enable_shared_from_this<allocation> {
public:
    /// The allocation that stands for this memory already, or else a new one.
    static std::shared_ptr<allocation> adopt(driver::foreign_memory found, dialect language);

    allocation(const allocation&) = delete;
    allocation& operator=(const allocation&) = delete;
    ~allocation();

    std::size_t capacity() const { return capacity_; }
    bool is_aligned() const { return address_ % memory_alignment == 0; }
    bool is_reusable() const { return reusable_; }

    /// Whether a pool made it without special flags, so that it is aligned and overlaps no other such memory.
    bool is_ordinary() const { return is_ordinary_; }

    /// 0 unless the caller chose it, or it is the host's memory.
    std::uintptr_t address() const { return address_; }

    /// Throws if the queue that `user` belongs to is in another context.
    void require_usable_on(const pool& user) const;

    /// The memory, for work on that queue. Outside a `chosen_queues`, the queue first waits for the one that
    /// wrote the memory last, and before a write also for those that have read it since.
    const driver::memory& for_use_on(pool& user, memory_use kind = memory_use::write);

    /// The native handle of some of the bytes.
    native_handle hand_out(dialect wanted, std::size_t offset, std::size_t bytes);

    /// Where the bytes that have been handed out or adopted end; 0 if there are none.
    std::size_t shared_bytes() const { return shared_bytes_; }

private:
    friend class pool;
    allocation(pool& owner, std::unique_ptr<driver::memory> memory, std::size_t capacity);
    allocation(driver::foreign_memory found, dialect language);

    struct past_user {
        std::uint64_t serial;
        std::weak_ptr<pool> queue; ///< its work is done once it is gone
    };

    void follow_other_users(pool& user, memory_use kind);
    void leave_own_queue();

    std::shared_ptr<driver::context> context_; ///< null if the memory was adopted
    native_handle native_context_;
    dialect language_;
    std::weak_ptr<pool> owner_;
    std::uint64_t owner_serial_ = 0;
    std::unique_ptr<driver::memory> memory_;
    std::size_t capacity_;
    std::uintptr_t address_ = 0;
    bool is_ordinary_ = true;

    std::atomic<bool> reusable_ = true; ///< not if it has special flags, or has left its own queue
    std::atomic<bool> has_left_own_queue_ = false;
    std::atomic<std::size_t> shared_bytes_ = 0;

    std::mutex mutex_;
    std::vector<past_user> users_; ///< the last writer, then the readers since; empty stands for the owner
    std::atomic<std::uint64_t> only_user_ = owner_serial_; ///< 0 unless one queue need wait for no other
};

} // namespace vex::detail
