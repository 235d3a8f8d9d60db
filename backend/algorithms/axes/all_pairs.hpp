// A temporary that stands both inside the fold of a slice and outside it keeps, inside, the value of the
// outer item. So with `outer = make_temp<1>(x)`, a fold of `outer * x` goes over all pairs.
#pragma once

#include "terms/operand.hpp"

#include <vexil/compiled/algorithms/arrays.hpp>

namespace vex::detail {

/// `target` is the shape of what the term is assigned to, if that is known.
void keep_outer_temporaries(term& whole, const std::optional<array_shape>& target);

/// The slots of the node's temporaries.
std::vector<std::size_t> slots_in_temporaries(const expr_node& node);

} // namespace vex::detail
