// A few keys, picked from all the partitions and given to every one.
#pragma once

#include "engines/records.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

namespace vex::detail {

/// `count` indices, one from each of that many equal stretches of [begin, end).
std::vector<std::uint64_t> spread_indices(std::size_t begin, std::size_t end, std::size_t count);

/// The bytes of each column of `items` at the indices given for each partition. Blocks.
std::vector<std::vector<std::byte>> pick(const records& items, const layout& shape,
                                         const std::vector<std::vector<std::uint64_t>>& indices);

/// Fills each partition of `copies` with what pick() gave.
void broadcast(const std::vector<std::vector<std::byte>>& picked, const records& copies);

} // namespace vex::detail
