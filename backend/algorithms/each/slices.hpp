// Which items slices touch, so that an assignment between two views of one vector need not copy it.
#pragma once

#include "base/sizes.hpp"

#include <vexil/compiled/algorithms/views.hpp>

namespace vex::detail {

/// A slice_ref that owns its axes.
struct slice_pattern {
    bool operator==(const slice_pattern&) const = default;
    slice_ref ref() const { return {start, {axes.data(), axes.size()}}; }

    // These two err on the side of sharing.
    bool has_distinct_items() const;
    bool may_meet(const slice_pattern& second) const;

    std::size_t start = 0;
    short_list<axis, 4> axes;
};

} // namespace vex::detail
