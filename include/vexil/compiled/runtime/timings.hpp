// What the timers keep, apart from their clocks.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <cstddef>
#include <functional>
#include <iosfwd>
#include <string>
#include <vector>

namespace vex::detail {

/// It takes bounded memory, however many laps there are.
class lap_times {
public:
    void add(double seconds);
    double median() const;
    double total() const { return total_; }
    std::size_t count() const { return count_; }

private:
    std::vector<double> sample_; ///< every stride-th lap
    std::size_t stride_ = 1;
    std::size_t count_ = 0;
    double total_ = 0;
};

class interval_tree {
public:
    using clock = std::function<double()>;

    explicit interval_tree(const std::string& name) : intervals_{{.name = name}} {}

    /// The clock is read, here and in close, after the queues have finished.
    void open(const std::string& name, const std::vector<backend::command_queue>& awaited, const clock& now);
    double close(const clock& now);

    void reset(double now);
    void print(std::ostream& out, double now) const;

private:
    struct interval {
        std::string name;
        std::size_t parent = 0;
        std::vector<std::size_t> children{};
        lap_times laps{};
        double opened_at = 0;
        std::vector<backend::command_queue> awaited{};
    };

    struct line;
    void list(const interval& parent, double seconds, std::size_t depth, std::vector<line>& lines) const;

    std::vector<interval> intervals_; ///< the first is the root
    std::size_t innermost_ = 0;
};

} // namespace vex::detail
