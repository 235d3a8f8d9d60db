// Folds each segment. Tiles finish the segments that lie within them, and never wait for each other. Those
// that span tiles are patched afterwards, in a fixed order: short ones by a walk back, and long ones by a
// scan, which crosses partitions and keeps the rounding small even if one segment spans every tile.
#pragma once

#include "engines/segments.hpp"

namespace vex::detail {

/// `totals` has one item of `type` per segment, and shares no memory with the inputs. `init` is a `type` too.
/// If the offsets are refused, it throws and stores nothing.
void reduce_segments(segments& parts, const term& values, const type_ref& type, const function_ref& op,
                     const void* init, const vector_storage& totals);

} // namespace vex::detail
