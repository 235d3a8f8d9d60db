#pragma once

#include "engines/fragment.hpp"

namespace vex::detail {

/// Stores item i of `value` in item i of `target`, for every i of the site, in one launch.
void for_each(const site& where, const term& target, const term& value);

} // namespace vex::detail
