// What the rest of the library does for the stencils in a term.
#pragma once

#include <vexil/detail/term.hpp>

namespace vex::detail {

/// The stencil's window if that is narrow enough to deserve a kernel of its own, or else an empty one.
window window_to_compile(const operand& halo);

/// Fetches the items around each partition of a stencil's source, once it is settled where that lies. `halo`
/// is one of a term's operands. On several devices it blocks.
void fill_halo(const operand* halo);

} // namespace vex::detail
