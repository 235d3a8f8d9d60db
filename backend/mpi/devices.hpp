// Makes the list of queues that spans the ranks; runtime/exchange/ranks.hpp tells how those behave.
#pragma once

#include "mpi/communicator.hpp"

#include <functional>

namespace vex::detail {

/// Stands in for a device of another rank. It has that device's traits, takes any work, and does none.
backend::device make_remote_device(device_traits traits, std::size_t owner);

/// Each rank finds devices, takes its share of them, and learns of the others'.
vex::Context join_devices(const std::shared_ptr<communicator>& ranks,
                          const std::function<std::vector<backend::device>()>& find,
                          mpi::device_choice choice);

} // namespace vex::detail
