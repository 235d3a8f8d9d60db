#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <string>
#include <thread>

namespace command {

/// A line on standard error that shows how long work is going. It appears after half a second, and only on
/// a terminal. A thread draws it, so it moves even while one step takes long.
class progress_bar {
public:
    progress_bar();
    progress_bar(const progress_bar&) = delete;
    progress_bar& operator=(const progress_bar&) = delete;
    ~progress_bar() { erase(); }

    bool is_enabled() const { return painter_.joinable(); }

    /// Starts a step whose length is not yet known.
    void begin(std::string step);

    /// A total of 0 is unknown.
    void update(std::uint64_t done, std::uint64_t total);

    /// Removes it for good. Call this before printing.
    void erase();

private:
    void paint_until_erased();
    std::string line(std::chrono::milliseconds elapsed) const;

    std::mutex mutex_;
    std::condition_variable erased_;
    bool is_erased_ = false;
    std::string step_;
    std::uint64_t done_ = 0;
    std::uint64_t total_ = 0;
    std::thread painter_;
};

} // namespace command
