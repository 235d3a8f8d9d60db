// A temporary that stands both inside a fold and outside it keeps, inside, the value of the outer item. So
// with `outer = make_temp<1>(x)`, a fold of `outer * x` goes over all pairs.
#pragma once

#include "terms/operand.hpp"

namespace vex::detail {

void keep_outer_temporaries(term& whole);

/// The slots of the node's temporaries.
std::vector<std::size_t> slots_in_temporaries(const expr_node& node);

} // namespace vex::detail
