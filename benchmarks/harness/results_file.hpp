// The results as JSON Lines, from which scoreboard.py draws the manual's tables and plots.
#pragma once

#include "harness/program.hpp"
#include "harness/report.hpp"

#include <string>

namespace bench {

/// Appends one object, in which a library that failed has its reason and no time. Throws if the file cannot
/// be written.
void append_result(const std::string& path, const lineup& field, const row& measured);

} // namespace bench
