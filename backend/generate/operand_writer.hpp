// The part of a program's hooks that depends on its slots alone.
#pragma once

#include "generate/expression_writer.hpp"
#include "generate/recipe.hpp"

#include <span>
#include <string>

namespace vex::detail {

/// `operands`, OPERANDS, BIND_OPERANDS, the pack type of each vector's items, and `prefetch_inputs`.
std::string declare_operands(const recipe& parts, std::span<const slot> slots, user_names& names);

std::string pack_type(user_names& names, const type_info& item);

} // namespace vex::detail
