// The rows of the tables.
#pragma once

#include "harness/workloads.hpp"

#include <cstddef>
#include <functional>
#include <string>

namespace bench {

using row_visitor = std::function<void(const std::string& name, const workload& work)>;

/// Visits every row at one size. A workload's inputs last only until the visit returns.
void for_each_row(std::size_t size, const row_visitor& visit);

} // namespace bench
