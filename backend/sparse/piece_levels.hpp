#pragma once

#include "sparse/partition_format.hpp"

namespace vex::detail {

/// Gives the format the levels and places of uneven rows. If it goes by popularity, their columns ascend.
void cut_into_levels(const slice_source& rows, long_rows splitting, partition_format& format);

} // namespace vex::detail
