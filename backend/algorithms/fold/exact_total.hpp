// The exact sum of a whole expression. With only one result there is room for the type's whole range, so it
// needs no second attempt, and no wait. kernels/device/tally_items.cl has the method.
#pragma once

#include "algorithms/fold/exact_rule.hpp"

namespace vex::detail {

/// The rounded sum of `init`, which may be null, and of the items, once on each of the queues. The items are
/// ready, and laid out as `shape`, which is not empty.
vector_storage exact_total(const exact_rule& rule, const term& items, const layout& shape, const void* init,
                           const queue_list& queues, backend::mem_flags flags = backend::MEM_READ_WRITE);

/// The same, for the host, and of any number of items. Returns false if there are none, and no `init`.
/// Blocks.
bool sum_exactly_to_host(const exact_rule& rule, const term& items, const layout& shape, const void* init,
                         void* result);

} // namespace vex::detail
