// Turns calls in NumPy's terms into transforms.
#pragma once

#include "algorithms/fft/problem.hpp"

#include <vexil/compiled/algorithms/fft.hpp>

namespace vex::detail {

/// Throws if the request does not suit a source of that shape.
fft_problem problem_for(const fft_request& request, const array_shape& source);

/// The leaf of a transform, whose source is first cut or padded to the shape that it takes.
term transform_term(const char* operation, const fft_problem& problem, const type_ref& real,
                    const term& source);

/// The view of so many items of each axis, from those places on.
term block_of(const term& items, const array_shape& begin, const array_shape& extents);

} // namespace vex::detail
