#pragma once

#include "launch/bound_recipe.hpp"
#include "terms/untyped_vector.hpp"

namespace vex::detail {

/// A heavy item is work enough for a thread, and there may be few of them to go round.
enum class item_weight { light, heavy };

/// Stores item i of `value` in item i of `target`, for every i of the range, in one launch.
void for_each(const work_range& where, const term& target, const term& value,
              item_weight weight = item_weight::light);

/// The same for values of `type` that a kernel file makes. It gives load_value() and load_value_pack().
void for_each(const work_range& where, const term& target, const type_ref& type, const bound_recipe& source);

/// Evaluates each item for its effects.
void for_each(const work_range& where, term value, item_weight weight = item_weight::light);

/// The items of an expression that has a size.
untyped_vector evaluated(const backend::command_queue& queue, const term& value);

} // namespace vex::detail
