// Transforms along an axis that is shared among devices. They trade their rows for whole columns, transform
// those, and trade back.
#pragma once

#include "algorithms/fft/fft_engine.hpp"

namespace vex::detail {

/// The problem has one transformed axis, and those before it have one item. `source` is placed on `rows`,
/// which cuts only between two places of that axis.
void transform_across(const fft_problem& problem, const fft_types& types, term source, const layout& rows,
                      const vector_storage& result);

} // namespace vex::detail
