// `vexil devices`, and the choice of devices for the other subcommands.
#pragma once

#include <string>

namespace vex {
class Context;
} // namespace vex

namespace command {

/// The texts of --backend and --device. Either may be empty.
struct device_request {
    std::string backend;
    std::string devices;
};

void print_devices(const device_request& request);

vex::Context open_devices(const device_request& request);

} // namespace command
