#pragma once

#include "engines/fragment.hpp"

namespace vex::detail {

/// A heavy item is work enough for a thread, and there may be few of them to go round.
enum class item_weight { light, heavy };

/// Stores item i of `value` in item i of `target`, for every i of the site, in one launch.
void for_each(const site& where, const term& target, const term& value,
              item_weight weight = item_weight::light);

/// Evaluates each item for its effects.
void for_each(const site& where, term value, item_weight weight = item_weight::light);

} // namespace vex::detail
