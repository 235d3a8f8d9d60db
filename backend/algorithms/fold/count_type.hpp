// Counts and indices inside accumulators, which are narrow wherever the size allows.
#pragma once

#include <vexil/types.hpp>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>

namespace vex::detail {

/// An unsigned integer that can count `size` items.
inline const type_ref& count_type_for(std::size_t size) {
    return size < std::numeric_limits<std::uint32_t>::max() ? type_of<std::uint32_t>()
                                                            : type_of<std::uint64_t>();
}

/// The count with which the accumulator at `bytes` begins.
inline std::size_t read_count(const type_ref& count, const std::byte* bytes) {
    std::uint32_t narrow = 0;
    std::uint64_t wide = 0;
    std::memcpy(count->size == sizeof narrow ? static_cast<void*>(&narrow) : &wide, bytes, count->size);
    return narrow + wide;
}

} // namespace vex::detail
