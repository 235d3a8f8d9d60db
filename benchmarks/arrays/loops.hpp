#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace arrays {

/// Does a workload of that kind by OpenMP loops. Returns false if there are none for it.
bool run_loops(const std::string& kind, const std::vector<std::size_t>& extents, int axis,
               const float* weights, const float* in, float* out);

} // namespace arrays
