// The least time that memory allows.
#pragma once

#include "harness/contender.hpp"

#include <cstddef>
#include <vector>

namespace bench {

/// Each input read once, and each output written once; for searches, products and graphs, far less than any
/// method moves. It is 0 for work that the device's memory does not bound.
std::size_t least_bytes(const workload& work);

/// The bytes read and written in a microsecond, by the library that copies so many floats fastest.
double copy_bandwidth(const std::vector<library>& libraries, std::size_t size, int rounds);

} // namespace bench
