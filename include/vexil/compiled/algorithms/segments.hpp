// The compiled primitives on segments. `offsets` is an integer
// expression that ascends from 0 to the number of items; if it does not, they throw and change nothing.
// All of them wait for that check.
#pragma once

#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/terms/term.hpp>

#include <optional>

namespace vex::detail {

/// Accumulates in the type of `totals`, which is also that of `init`.
void segmented_reduce(term values, const term& offsets, const term& totals, const callable& op,
                      const void* init);

/// Resizes the outputs to the last offset.
void expand_segments(const term& offsets, const term& segment_of_item, const std::optional<term>& ordinal);

/// Stable and in place. Every column is a vector_term.
void segmented_sort(const char* operation, const records& items, const term& offsets, const callable& order);

} // namespace vex::detail
