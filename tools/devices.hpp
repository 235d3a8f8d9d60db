// `vexil devices`, and the choice of devices for the other subcommands.
#pragma once

#include <string>
#include <vector>

namespace vex {
class Context;
namespace backend {
class device;
} // namespace backend
} // namespace vex

namespace command {

/// The texts of --backend and --device. Either may be empty.
struct device_request {
    std::string backend;
    std::string devices;
};

void print_devices(const device_request& request);

vex::Context open_devices(const device_request& request);

/// For the ranks of a node to divide. By default, they are all those of the best device's model.
std::vector<vex::backend::device> devices_for_ranks(const device_request& request);

} // namespace command
