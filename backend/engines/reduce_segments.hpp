// Folds each segment. Tiles finish the segments that lie within them, and never wait for each other. A scan
// over what they leave open then patches the segments that span tiles or partitions: in a fixed order, and as
// a tree, so that the rounding stays small even if one segment spans them all.
#pragma once

#include "engines/segments.hpp"

namespace vex::detail {

/// `totals` has one item of `type` per segment, and shares no memory with the inputs. `init` is a `type` too.
/// If the offsets are refused, the totals are left as they were.
void reduce_segments(segments& parts, const term& values, const type_ref& type, const function_ref& op,
                     const void* init, const vector_storage& totals);

} // namespace vex::detail
