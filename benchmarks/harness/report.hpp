// The results, as Markdown on standard output. Failures go to standard error.
#pragma once

#include "harness/contender.hpp"
#include "harness/race.hpp"

#include <cstddef>
#include <string>
#include <vector>

namespace bench {

struct row {
    std::string family;
    std::string work;
    bool fair; ///< whether it counts in the means
    std::size_t size;
    std::size_t input_bytes;
    double floor_microseconds;
    std::vector<outcome> outcomes; ///< one per library
};

class report {
public:
    /// Starts the table of times. Ratios are to the first library.
    report(const std::string& device, const std::vector<library>& libraries);

    /// Prints the row at once, so that an interrupted run keeps what it has.
    void add(row measured);

    /// Ends with the table of scratch memory.
    void finish() const;

    bool empty() const { return rows_.empty(); }
    bool all_right() const { return all_right_; }

private:
    std::vector<std::string> names_;
    std::vector<row> rows_;
    bool all_right_ = true;
};

} // namespace bench
