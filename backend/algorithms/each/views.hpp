#pragma once

#include "terms/index_map.hpp"
#include "terms/operand.hpp"

#include <span>

namespace vex::detail {

/// Throws if a source of that size lacks an item that the map names.
void require_items(const char* operation, const index_map& map, std::optional<std::size_t> size);

/// Says that the operands are the source of a view, and throws unless it has the items that the map names.
void note_sliced(std::span<operand> read, const expr_node& source,
                 const std::shared_ptr<const index_map>& map, const char* operation);

} // namespace vex::detail
