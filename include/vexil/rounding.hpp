// Rounds sizes up.
#pragma once

#include <bit>
#include <cstddef>

namespace vex {

/// The least multiple of `multiple` that is not below `size`.
constexpr std::size_t alignup(std::size_t size, std::size_t multiple = 16) {
    return size % multiple == 0 ? size : size - size % multiple + multiple;
}

/// The least power of two that is not below `size`; 0 for 0.
constexpr std::size_t nextpow2(std::size_t size) {
    return size == 0 ? 0 : std::bit_ceil(size);
}

} // namespace vex
