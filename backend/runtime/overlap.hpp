// Whether two buffers are the same memory.
#pragma once

#include <vexil/backend/device_vector.hpp>

namespace vex::detail {

/// Whether they have a byte in common.
bool overlap(const buffer& a, const buffer& b);

bool begin_together(const buffer& a, const buffer& b);

} // namespace vex::detail
