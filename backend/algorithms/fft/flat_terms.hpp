// Makes the expressions at the ends of a transform fit for its kernels, which read them at flat indices of
// one partition.
#pragma once

#include "algorithms/axes/placement.hpp"

namespace vex::detail {

/// The term, settled and dissolved, in the order of its own items. It has that many, or no size.
term dissolved_in_order(const char* operation, term items, std::size_t size);

/// Does the pending work of a dissolved term, and brings each partition what it reads. The layout cuts only
/// between rows of that many items. Parameters stay where they are.
term placed_on(const char* operation, term items, const layout& shape, std::size_t row_items);

/// What one partition's kernel takes of such a term.
term placed_part(const term& items, const layout& shape, std::size_t part);

} // namespace vex::detail
