// Scans and sorts of each line of an array. A line is the items that differ only in their place on one axis.
#pragma once

#include <vexil/compiled/algorithms/fold.hpp>

#include <cstddef>

namespace vex::detail {

/// Adds the operand of a computed array. It accumulates in `type`, which is also that of `init`. An inclusive
/// scan may have none.
void add_line_scan(const collector& into, const type_ref& type, const term& input, std::ptrdiff_t axis,
                   scan_kind kind, const callable& op, const void* init);

/// Stable and in place. The keys and values can be assigned to.
void sort_lines(const char* operation, const records& items, std::ptrdiff_t axis, const callable& order);

/// Adds the operand of a computed array of `size_t`: the places from which a sort would take each line's
/// items.
void add_line_argsort(const collector& into, const term& keys, std::ptrdiff_t axis, const callable& order);

} // namespace vex::detail
