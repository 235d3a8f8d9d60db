// The caller takes ranges itself, and waits only for those that other threads have begun. So a call ends
// however busy the pool is, which makes nested calls safe, and it needs no pool at all.
#include "base/threads.hpp"

#include "base/sizes.hpp"

#include <vexil/compiled/base/lifetimes.hpp>

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>
#include <vector>

namespace vex::detail {
namespace {

/// Its threads start as they are needed, and last until the process exits or the library is unloaded.
class helper_threads {
public:
    static helper_threads& shared() {
        static immortal<helper_threads> helpers;
        static const std::unique_ptr<helper_threads, void (*)(helper_threads*)> stops_at_exit(
            &*helpers, [](helper_threads* all) { all->stop(); });
        return *helpers;
    }

    /// Has up to `count` threads call the task, sooner or later.
    void offer(std::size_t count, const std::function<void()>& task) {
        if (getpid() != process_) return;
        const std::scoped_lock lock(mutex_);
        try {
            while (threads_.size() < std::min(tasks_ + count, most_))
                threads_.emplace_back([this] { pool_.attach(); });
        } catch (const std::system_error&) { // NOLINT(bugprone-empty-catch): fewer threads do the same work
        }
        for (count = std::min(count, threads_.size()); count > 0; --count) {
            ++tasks_;
            boost::asio::post(pool_, [this, task] {
                task();
                --tasks_;
            });
        }
    }

private:
    void stop() {
        if (getpid() != process_) return;
        std::unique_lock lock(mutex_);
        most_ = 0;
        std::vector<std::thread> stopped = std::exchange(threads_, {});
        lock.unlock();
        pool_.stop();
        for (std::thread& each : stopped)
            each.get_id() == std::this_thread::get_id() ? each.detach() : each.join();
    }

    pid_t process_ = getpid(); ///< a forked child has none of the threads
    std::size_t most_ = std::max(std::thread::hardware_concurrency(), 1U) - 1;
    boost::asio::thread_pool pool_{0}; ///< it would hang if a thread of its own failed to start
    std::mutex mutex_;
    std::vector<std::thread> threads_;
    std::atomic<std::size_t> tasks_ = 0; ///< waiting or running
};

/// The ranges of one call. A helper that comes after the call has ended finds none left.
class shared_ranges {
public:
    shared_ranges(std::size_t ranges, std::function<void(std::size_t)> work)
        : work_(std::move(work)), failures_(ranges) {}

    void help() {
        std::unique_lock lock(mutex_);
        ++working_;
        lock.unlock();
        for (std::size_t range = next_++; range < failures_.size(); range = next_++) {
            try {
                work_(range);
            } catch (...) {
                failures_[range] = std::current_exception();
                next_ = failures_.size();
            }
        }
        lock.lock();
        if (--working_ == 0) all_done_.notify_one();
    }

    void finish() {
        help();
        std::unique_lock lock(mutex_);
        all_done_.wait(lock, [&] { return working_ == 0; });
        for (std::exception_ptr& failure : failures_)
            if (failure) std::rethrow_exception(std::exchange(failure, nullptr));
    }

private:
    std::function<void(std::size_t)> work_;
    std::vector<std::exception_ptr> failures_;
    std::atomic<std::size_t> next_ = 0;
    std::mutex mutex_;
    std::condition_variable all_done_;
    std::size_t working_ = 0;
};

} // namespace

void in_parallel(std::size_t count, std::size_t grain,
                 const std::function<void(std::size_t, std::size_t)>& work) {
    const std::size_t ranges = divide_up(count, grain);
    if (ranges <= 1) return ranges == 1 ? work(0, count) : void();

    const auto call = std::make_shared<shared_ranges>(
        ranges, [&](std::size_t range) { work(range * grain, std::min(count, (range + 1) * grain)); });
    try {
        helper_threads::shared().offer(ranges - 1, [call] { call->help(); });
    } catch (const std::bad_alloc&) { // NOLINT(bugprone-empty-catch): helpers may have begun already
    }
    call->finish();
}

} // namespace vex::detail
