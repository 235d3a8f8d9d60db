// Timers. `Clock` may be any of std::chrono or Boost.Chrono. All times are in seconds.
#pragma once

#include <vexil/backend/command_queue.hpp>
#include <vexil/compiled/runtime/timings.hpp>

#include <chrono>
#include <cstddef>
#include <iosfwd>
#include <string>
#include <vector>

namespace vex {

namespace detail {

template <class Clock>
double seconds_since(const typename Clock::time_point& start) {
    using period = typename Clock::duration::period;
    return static_cast<double>((Clock::now() - start).count()) * period::num / period::den;
}

} // namespace detail

/// Times laps on the host. The first begins when it is made.
template <class Clock = std::chrono::high_resolution_clock>
class stopwatch {
public:
    /// Begins a lap.
    void tic() { start_ = Clock::now(); }

    /// Records and returns the time since the last tic.
    double toc() {
        const double lap = detail::seconds_since<Clock>(start_);
        laps_.add(lap);
        return lap;
    }

    /// The median lap. Beyond 1,024 laps it is taken from an even sample of them.
    double average() const { return laps_.median(); }

    /// The sum of the laps.
    double total() const { return laps_.total(); }
    /// The number of laps.
    std::size_t tics() const { return laps_.count(); }

private:
    detail::lap_times laps_;
    typename Clock::time_point start_ = Clock::now();
};

/// Times named intervals, which may nest. Those of one name within one parent add up.
template <class Clock = std::chrono::high_resolution_clock>
class profiler {
public:
    profiler(const std::vector<backend::command_queue>& queues = {}, const std::string& name = "Profile")
        : queues_(queues), tree_(name) {}

    /// Opens an interval.
    void tic_cpu(const std::string& name) { open(name, {}); }

    /// Opens one that waits for the queues at both ends, and so times their work.
    void tic_cl(const std::string& name) { open(name, queues_); }

    /// Closes the innermost interval, whatever its name, and returns its length.
    double toc(const std::string& /*name*/ = {}) {
        return tree_.close([this] { return now(); });
    }

    /// Forgets its intervals.
    void reset() { tree_.reset(now()); }

    /// A tree of totals, and of their shares of the time since the profiler was made or reset.
    void print(std::ostream& out) const { tree_.print(out, now()); }

    friend std::ostream& operator<<(std::ostream& out, const profiler& shown) {
        shown.print(out);
        return out;
    }

private:
    void open(const std::string& name, const std::vector<backend::command_queue>& awaited) {
        tree_.open(name, awaited, [this] { return now(); });
    }

    double now() const { return detail::seconds_since<Clock>(start_); }

    std::vector<backend::command_queue> queues_;
    detail::interval_tree tree_;
    typename Clock::time_point start_ = Clock::now();
};

} // namespace vex
