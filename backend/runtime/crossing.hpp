// Takes bytes from the devices of one rank to other ranks. They go through the hosts' memory.
#pragma once

#include "core/rank_group.hpp"

#include <vexil/backend/device_vector.hpp>

namespace vex::detail {

struct device_bytes {
    const backend::command_queue& queue;
    buffer memory;
};

struct shared_read {
    device_bytes from;
    std::byte* to;
};

/// Each owner reads its bytes, and every rank gets all. Blocks.
void read_everywhere(rank_group& ranks, std::span<const shared_read> reads);

/// Between devices of two ranks.
struct crossing {
    device_bytes from;
    device_bytes to;
};

/// Every rank lists all the crossings. Blocks.
void send_across(rank_group& ranks, std::span<const crossing> crossings);

} // namespace vex::detail
