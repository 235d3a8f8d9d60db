// A few keys, picked from all the partitions and given to every one.
#pragma once

#include "algorithms/each/records.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vex::detail {

/// The bytes of each column.
using picked_columns = std::vector<std::vector<std::byte>>;

/// `count` indices, one from each of that many equal stretches of [begin, end).
std::vector<std::uint64_t> spread_indices(std::size_t begin, std::size_t end, std::size_t count);

/// The items at the indices given for each partition. Blocks.
picked_columns pick(const records& items, const layout& shape,
                    const std::vector<std::vector<std::uint64_t>>& indices);

/// Fills each partition of `copies` with what pick() gave.
void broadcast(const picked_columns& picked, const records& copies);

} // namespace vex::detail
