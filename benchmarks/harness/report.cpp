#include "harness/report.hpp"

#include <boost/format.hpp>

#include <bit>
#include <iostream>
#include <utility>

namespace bench {

namespace {

using cells = std::vector<std::string>;

void print_line(const cells& line) {
    for (const std::string& cell : line)
        std::cout << "| " << cell << ' ';
    std::cout << "|\n" << std::flush;
}

void print_heading(const cells& after_work_and_size) {
    cells titles{"Work", "Items"};
    titles.insert(titles.end(), after_work_and_size.begin(), after_work_and_size.end());
    print_line(titles);
    cells rule(titles.size(), "--:");
    rule.front() = "---";
    print_line(rule);
}

cells work_and_size(const row& measured) {
    const std::size_t size = measured.size;
    return {measured.work + (measured.fair ? "" : " †"),
            std::has_single_bit(size) ? "2^" + std::to_string(std::countr_zero(size)) : std::to_string(size)};
}

std::string time_cell(const outcome& result, const outcome& reference) {
    if (!result.microseconds) return result.failure.empty() ? "" : "FAILED";

    const double time = *result.microseconds;
    std::string cell = str(boost::format(time < 1000 ? "%.1f" : "%.0f") % time);
    if (&result != &reference && reference.microseconds)
        cell += str(boost::format(" (%.2fx)") % (time / *reference.microseconds));
    return result.failure.empty() ? cell : cell + " WRONG";
}

} // namespace

report::report(const std::string& device, const std::vector<library>& libraries) {
    std::cout << "## " << device << "\n\n";
    for (const library& entrant : libraries) {
        std::cout << "- " << entrant.name << ": " << entrant.description << '\n';
        names_.push_back(entrant.name);
    }
    std::cout << "\nMedian microseconds from a warm call to the end of synchronisation. In brackets, that "
                 "time over "
              << names_.front() << "'s. A row with † is unfair to the peers.\n\n";
    cells titles = names_;
    titles.emplace_back("Floor");
    print_heading(titles);
}

void report::add(row measured) {
    cells line = work_and_size(measured);
    for (std::size_t i = 0; i < names_.size(); ++i) {
        const outcome& result = measured.outcomes[i];
        line.push_back(time_cell(result, measured.outcomes.front()));
        if (result.failure.empty()) continue;
        std::cerr << names_[i] << ", " << measured.work << ", " << line[1] << ": " << result.failure << '\n';
        all_right_ = false;
    }
    line.push_back(measured.floor_microseconds > 0
                       ? time_cell({measured.floor_microseconds}, measured.outcomes.front())
                       : "");
    print_line(line);
    rows_.push_back(std::move(measured));
}

void report::finish() const {
    std::cout << "\nDevice memory that " << names_.front()
              << " allocates, outputs aside. Work that allocates none is left out.\n\n";
    print_heading({"Scratch bytes", "Of the input", "Allocations when warm"});
    for (const row& measured : rows_) {
        const outcome& result = measured.outcomes.front();
        if (result.scratch_bytes == 0 && result.warm_allocations == 0) continue;

        const double share =
            static_cast<double>(result.scratch_bytes) / static_cast<double>(measured.input_bytes);
        cells line = work_and_size(measured);
        line.push_back(std::to_string(result.scratch_bytes));
        line.push_back(str(boost::format("%.3f%%") % (100 * share)));
        line.push_back(std::to_string(result.warm_allocations));
        print_line(line);
    }
}

} // namespace bench
