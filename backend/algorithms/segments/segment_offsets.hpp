// What the host does with the offsets of segments.
#pragma once

#include "algorithms/segments/known_segments.hpp"

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace vex::detail {

/// An integer expression with one item more than there are segments. Errors name the operation.
struct segment_offsets {
    const char* operation;
    term values;
    layout shape;
    std::shared_ptr<const known_segments> known{}; ///< if it is there, only `download` blocks

    std::size_t segments() const { return shape.size() - 1; }

    /// The last offset, which is the number of items if the rest are valid. Blocks.
    std::size_t last() const;

    /// The most items in a segment; the greatest size_t unless the offsets ascend from 0 to `items`. There is
    /// one partition, and at least one segment. Blocks.
    std::size_t longest(std::size_t items) const;

    /// Throws if the segments are known to have another number of items.
    void require_items(std::size_t items) const;

    /// All of them. Blocks, and throws unless they ascend from 0 to `items`.
    std::vector<std::int64_t> download(std::size_t items) const;
};

} // namespace vex::detail
