// reduce_by_key as a step of an exact sum.
#pragma once

#include "algorithms/fold/exact_rule.hpp"

#include <vexil/compiled/algorithms/fold.hpp>

namespace vex::detail {

/// One attempt, under this rule in place of the input's operator. The values may be its accumulators.
std::size_t reduce_by_key(const exact_rule& rule, const keyed_values& input, const term& keys,
                          const term& totals, output_size size = output_size::fitted);

} // namespace vex::detail
