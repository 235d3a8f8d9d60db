#pragma once

#include "engines/fragment.hpp"

namespace vex::detail {

/// Whether any of the site's items, which are ints, is not zero. Blocks. Unlike a reduction, it takes next to
/// no time where the device's compiler can see the answer.
bool any_item(const site& where, const term& items);

} // namespace vex::detail
