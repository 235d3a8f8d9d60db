#pragma once

#include "terms/index_map.hpp"
#include "terms/operand.hpp"

#include <span>

namespace vex::detail {

/// Says that the operands are the source of a view, and throws unless it has the items that the map names.
void note_sliced(std::span<operand> read, const expr_node& source, const std::shared_ptr<const index_map>& map,
                 const char* operation);

} // namespace vex::detail
