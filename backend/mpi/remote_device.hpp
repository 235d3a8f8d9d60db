// Stands in for a device of another rank. It has that device's traits, takes any work, and does none.
#pragma once

#include <vexil/backend/device.hpp>

namespace vex::detail {

backend::device make_remote_device(device_traits traits, std::size_t owner);

} // namespace vex::detail
