#include <vexil/compiled/runtime/timings.hpp>

#include <vexil/error.hpp>

#include <algorithm>
#include <iomanip>
#include <ostream>
#include <sstream>

namespace vex::detail {

void lap_times::add(double seconds) {
    constexpr std::size_t most_kept = 1024;
    total_ += seconds;
    if (count_++ % stride_ != 0) return;
    if (sample_.size() == most_kept) {
        for (std::size_t i = 0; i < most_kept / 2; ++i)
            sample_[i] = sample_[2 * i];
        sample_.resize(most_kept / 2);
        stride_ *= 2;
    }
    sample_.push_back(seconds);
}

double lap_times::median() const {
    if (sample_.empty()) return 0;
    std::vector<double> sorted = sample_;
    std::ranges::sort(sorted);
    return (sorted[(sorted.size() - 1) / 2] + sorted[sorted.size() / 2]) / 2;
}

void interval_tree::open(const std::string& name, const std::vector<backend::command_queue>& awaited,
                         const clock& now) {
    std::ranges::for_each(awaited, &backend::command_queue::finish);
    const std::vector<std::size_t>& siblings = intervals_[innermost_].children;
    const auto known =
        std::ranges::find(siblings, name, [&](std::size_t index) { return intervals_[index].name; });
    if (known != siblings.end()) {
        innermost_ = *known;
    } else {
        intervals_.push_back({.name = name, .parent = innermost_});
        innermost_ = intervals_[innermost_].children.emplace_back(intervals_.size() - 1);
    }
    intervals_[innermost_].awaited = awaited;
    intervals_[innermost_].opened_at = now();
}

double interval_tree::close(const clock& now) {
    if (innermost_ == 0) throw error("profiler: toc without an open interval; call tic_cpu or tic_cl first");
    interval& closed = intervals_[innermost_];
    std::ranges::for_each(closed.awaited, &backend::command_queue::finish);
    const double seconds = now() - closed.opened_at;
    closed.laps.add(seconds);
    innermost_ = closed.parent;
    return seconds;
}

void interval_tree::reset(double now) {
    intervals_ = {{.name = intervals_.front().name, .opened_at = now}};
    innermost_ = 0;
}

struct interval_tree::line {
    std::string label;
    double seconds;
    const lap_times* laps;
};

void interval_tree::list(const interval& parent, double seconds, std::size_t depth,
                         std::vector<line>& lines) const {
    lines.push_back({std::string(2 * depth, ' ') + parent.name + ":", seconds, &parent.laps});
    for (const std::size_t child : parent.children) {
        list(intervals_[child], intervals_[child].laps.total(), depth + 1, lines);
        seconds -= intervals_[child].laps.total();
    }
    if (!parent.children.empty())
        lines.push_back({std::string(2 * depth + 2, ' ') + "self:", std::max(seconds, 0.0), nullptr});
}

void interval_tree::print(std::ostream& out, double now) const {
    const double whole = now - intervals_.front().opened_at;
    std::vector<line> lines;
    list(intervals_.front(), whole, 0, lines);
    const auto width_of = [](const line& each) { return static_cast<int>(each.label.size()); };
    const int width = width_of(std::ranges::max(lines, {}, width_of));

    std::ostringstream text;
    text << std::fixed;
    for (const auto& [label, seconds, laps] : lines) {
        text << '[' << std::left << std::setw(width) << label << std::right << std::setprecision(3)
             << std::setw(10) << seconds << " sec.] (" << std::setprecision(2) << std::setw(6)
             << (whole > 0 ? 100 * seconds / whole : 0) << "%)";
        if (laps != nullptr && laps->count() > 1)
            text << " (" << laps->count() << "x; median " << 1e6 * laps->median() << " usec.)";
        text << '\n';
    }
    out << text.str();
}

} // namespace vex::detail
