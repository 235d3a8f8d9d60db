// Keys that the host holds as bytes. It never compares them, so a device does.
#pragma once

#include "mapreduce/batch.hpp"
#include "mapreduce/key_order.hpp"

#include <optional>

namespace vex::detail::mapreduce {

/// From `low` up to but not including `high`. A missing end is no limit.
struct key_range {
    std::optional<std::string> low;
    std::optional<std::string> high;
};

/// The records whose keys lie in the range, in their order.
batch records_in(const key_range& range, const key_order& order, const batch& records);

struct ordered_keys {
    std::vector<std::uint64_t> indices;      ///< in the order of a stable sort
    std::vector<std::uint64_t> group_starts; ///< among those; then their number
};

/// There is at least one key.
ordered_keys put_in_order(const host_column& keys, const key_order& order,
                          const backend::command_queue& queue);

} // namespace vex::detail::mapreduce
