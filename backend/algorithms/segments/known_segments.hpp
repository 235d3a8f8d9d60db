// Segments that are sure to be valid: the host has read their offsets once, or they have one length. It knows
// all that a call would ask the devices about them, so no call waits.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace vex::detail {

/// What each partition of the items needs of the offsets.
struct dealt_offsets {
    layout ends;  ///< how many segments end in each
    term offsets; ///< one more than that in each, counted from its first item
};

/// Sends each partition of `shape` its share of offsets that are valid. Blocks.
dealt_offsets deal_from_host(const std::vector<std::int64_t>& offsets, const layout& shape);

struct known_segments {
    /// `shape` has several partitions, in the contexts of the offsets. It does not wait.
    dealt_offsets dealt_to(const layout& shape) const;

    term offsets; ///< a vector that nothing else can change or, for equal segments, a formula
    std::size_t count = 0;
    std::size_t items = 0;
    std::size_t longest = 0;
    double pairs = 0;       ///< the sum of the squares of the lengths
    bool are_equal = false; ///< they were given by their length

    // For a vector on several devices. The usual partition of the items is dealt to only once.
    std::vector<std::int64_t> on_host{};
    layout usual_shape{};
    std::optional<dealt_offsets> usual{};
};

} // namespace vex::detail
