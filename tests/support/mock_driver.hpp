// A driver with no hardware behind it: launches do nothing and memory holds nothing. It lets tests choose
// a device's traits and compiler, and see what the runtime asks of it.
#pragma once

#include <vexil/backend/command_queue.hpp>

#include <atomic>
#include <cstddef>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace test {

/// The traits of an NVIDIA H100, as CUDA reports them.
vex::detail::device_traits h100_traits();

struct mock_machine {
    vex::detail::device_traits traits = h100_traits();

    /// Returns the binary of a text.
    std::function<std::string(const std::string& text, const std::string& options)> compile =
        [](const std::string& text, const std::string&) { return text; };
    bool compiles_side_by_side = false; ///< or else calls of `compile` take turns

    /// Allocations fail once they would hold more than this, whatever the traits say.
    std::size_t capacity = std::numeric_limits<std::size_t>::max();

    /// What every kernel reports as the limit of its blocks.
    std::size_t kernel_threads = 1024;

    bool refuses_binaries = false;

    /// It has a device for each, which says that of itself.
    std::vector<std::string> obstacles{""};

    /// Is called for each read, and gives all its bytes.
    std::function<int()> read_byte = [] { return 0; };
    bool reads_counts = false; ///< if so, that is the value of its last word, and the others are 0
    bool reads_noise = false;  ///< if so, each byte is random instead

    std::vector<std::string> loaded_binaries;
    std::vector<std::size_t> launched_threads; ///< in a block of each launch
    std::mutex compiling;
    std::mutex launching;
    std::atomic<int> waits_between_queues = 0;
    std::atomic<std::size_t> held_bytes = 0;
    std::atomic<int> live_objects = 0; ///< contexts, and all that they have made
};

/// It finds the devices of the machine that was given last.
const vex::backend::driver& driver_of(mock_machine& machine);

/// A queue in a new context. The machine must outlive it.
vex::command_queue make_queue(mock_machine& machine);

} // namespace test
