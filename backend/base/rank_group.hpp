// The processes, or ranks, that run one program together. All make the same calls in the same order.
#pragma once

#include "base/call_log.hpp"

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <string>
#include <vector>

namespace vex::detail {

class rank_group {
public:
    /// Bytes on the host, and the rank that they come from or go to.
    struct share {
        std::size_t rank;
        std::span<std::byte> bytes;
    };

    /// This process, with no others.
    static rank_group& lone();

    rank_group(const rank_group&) = delete;
    rank_group& operator=(const rank_group&) = delete;
    virtual ~rank_group() = default;

    std::size_t rank() const { return rank_; }
    std::size_t size() const { return size_; }

    /// The most that a rank should set aside for bytes in transit.
    std::size_t round_bytes() const { return round_bytes_; }

    /// Every rank lists the same shares, and has filled its own. Afterwards all are filled.
    virtual void all_gather(std::span<const share> shares) = 0;

    /// The shares that one rank sends another arrive in order, in that one's shares of the same sizes.
    virtual void all_to_all(std::span<const share> sent, std::span<const share> received) = 0;

    /// For a failure that the others may not have had. They learn of it in their next call above, and then
    /// all throw one exception.
    [[noreturn]] void fail(const std::exception_ptr& cause) {
        share_failure(cause);
        std::rethrow_exception(cause);
    }

    /// Runs work that differs between ranks. Meanwhile this rank's queues act as ordinary ones, so it hears
    /// of the others only through calls on this object. If the work throws, all ranks fail.
    template <class Work>
    void alone(const Work& work) {
        if (size_ == 1 || is_alone_) return work();
        is_alone_ = true;
        try {
            work();
            is_alone_ = false;
        } catch (...) {
            is_alone_ = false;
            fail(std::current_exception());
        }
    }

    bool is_alone() const { return is_alone_; }

    /// The next call that communicates compares it with the others', and fails on all ranks if they differ.
    call_log& log() { return log_; }

    /// Counts from 1, for things that all ranks make in the same order.
    std::uint64_t next_serial() { return ++serials_; }

    /// The value of each rank.
    template <class T>
    std::vector<T> gather(const T& own) {
        std::vector<T> all(size_, own);
        gather_rows(std::as_writable_bytes(std::span(all)));
        return all;
    }

    std::vector<std::string> gather(std::string own);
    std::string broadcast(std::size_t from, std::string bytes);

    /// Takes a message for each rank, and returns one from each.
    std::vector<std::string> exchange(std::vector<std::string> sent);

    /// Where the share of each rank begins, if this one has `count` items; and then their total.
    std::vector<std::size_t> offsets(std::size_t count);

    void barrier() { all_gather({}); }
    std::size_t sum(std::size_t own) { return offsets(own).back(); }
    bool any(bool own) { return sum(own ? 1 : 0) > 0; }

protected:
    rank_group() = default;

    std::size_t rank_ = 0;
    std::size_t size_ = 1;
    std::size_t round_bytes_ = 0;

private:
    /// Throws what all ranks throw; or returns, if there are no others to tell.
    virtual void share_failure(const std::exception_ptr& cause) = 0;

    void gather_rows(std::span<std::byte> rows);

    bool is_alone_ = false;
    call_log log_;
    std::uint64_t serials_ = 0;
};

} // namespace vex::detail
