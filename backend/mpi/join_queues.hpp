// Makes the list of queues that spans the ranks; runtime/ranks.hpp tells how those behave.
#pragma once

#include "mpi/communicator.hpp"

#include <functional>

namespace vex::detail {

/// Each rank finds devices, takes its share of them, and learns of the others'.
vex::Context join_devices(const std::shared_ptr<communicator>& ranks,
                          const std::function<std::vector<backend::device>()>& find,
                          mpi::device_choice choice);

} // namespace vex::detail
