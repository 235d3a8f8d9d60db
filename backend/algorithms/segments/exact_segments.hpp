// segmented_reduce under `exact_plus`.
#pragma once

#include "algorithms/fold/exact_rule.hpp"
#include "algorithms/segments/segments.hpp"

namespace vex::detail {

/// As reduce_segments. Each attempt uses up the segments that it gets from `make_parts`.
void sum_segments_exactly(const exact_rule& rule, const std::function<segments()>& make_parts,
                          const term& values, const void* init, const vector_storage& totals);

} // namespace vex::detail
