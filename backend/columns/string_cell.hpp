// A column of strings is a vector of cells and a heap of words. A short string lies in its cell, so most keys
// are hashed, compared and moved without a look at the heap. Strings are padded with zeros to whole words,
// and a word holds its first byte lowest.
#pragma once

#include "generate/function_file.hpp"

#include <vexil/error.hpp>
#include <vexil/types/struct.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>

namespace vex::detail {

/// Device code has this number too.
inline constexpr std::size_t longest_in_cell = 12;

struct string_cell {
    std::uint64_t head; ///< the first 8 bytes
    std::uint32_t rest; ///< the next 4; or, if there are more, the index in the heap of the whole string
    std::uint32_t size;
};
VEX_STRUCT(string_cell, head, rest, size);

/// The words that a string takes in the heap.
constexpr std::size_t heap_words(std::size_t size) {
    return size > longest_in_cell ? (size + 7) / 8 : 0;
}

inline void require_string_room(std::size_t longest, std::size_t words) {
    if (std::max(longest, words) > std::numeric_limits<std::uint32_t>::max())
        throw error("a string must be under 4 GiB, and a column's strings on one device under 32 GiB");
}

/// A string as the library compares it.
struct string_ref {
    string_cell cell;
    const std::uint64_t* heap;
};
VEXIL_DETAIL_VIEW(string_ref, cell, heap);

inline constexpr function_file<string_cell, string_ref, bytes> cell_functions{"strings/cell.cl"};

// Both take the cells, the heap and an index.
inline function_ref string_at() {
    return cell_functions("string_at");
}
inline function_ref ref_at() {
    return cell_functions("ref_at");
}

} // namespace vex::detail
