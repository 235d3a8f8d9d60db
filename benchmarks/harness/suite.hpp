// The rows of the tables.
#pragma once

#include "harness/workloads.hpp"

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using row_visitor = std::function<void(const std::string& name, const workload& work)>;

/// Every row is in one family.
std::vector<std::string> family_names();

/// Visits a family's rows at one size. A workload's inputs last only until the visit returns.
void for_each_row(const std::string& family, std::size_t size, const row_visitor& visit);

} // namespace bench
