// Takes bytes from the devices of one rank to other ranks. They go through the hosts' memory.
#pragma once

#include "base/rank_group.hpp"

#include <vexil/backend/device_vector.hpp>

namespace vex::detail {

struct device_bytes {
    backend::command_queue queue;
    buffer memory;
};

struct shared_read {
    device_bytes from;
    std::byte* to;
};

/// Each owner reads its bytes, and every rank gets all. Blocks.
void read_everywhere(rank_group& ranks, std::span<const shared_read> reads);

/// Between devices of two ranks.
struct rank_transfer {
    device_bytes from;
    device_bytes to;
};

/// Every rank lists all the transfers. Blocks.
void send_across(rank_group& ranks, std::span<const rank_transfer> transfers);

} // namespace vex::detail
