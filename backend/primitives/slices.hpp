// Which items slices touch, so that an assignment between two views of one vector need not copy it.
#pragma once

#include <vexil/detail/view_primitives.hpp>

namespace vex::detail {

/// The slice that a view's scalar holds.
slice_ref slice_in(const slot& place, const operand& bound);

/// Whether item i of one is item i of the other.
bool are_alike(const slice_ref& a, const slice_ref& b);

// These two err on the side of sharing.
bool has_distinct_items(const slice_ref& slice);
bool may_meet(const slice_ref& a, const slice_ref& b);

} // namespace vex::detail
