// Stores through indices that may repeat, with the result that a serial loop gives.
#pragma once

#include "terms/operand.hpp"

#include <vexil/compiled/algorithms/assign.hpp>

namespace vex::detail {

/// Whether a target, or a column of it, may name an item twice.
bool may_repeat(const term& target);

/// The same target, whose indices have been evaluated once and stored. Blocks.
term with_stored_places(const layout& shape, const term& target);

/// For one column without effects, on one device, whose operands have been checked against `shape` and
/// protected from each other. Without a rule it assigns. It blocks, and stores nothing if an index is out of
/// range.
void scatter(const layout& shape, const term& target, const term& value, const update_rule* rule);

/// The new value of each item, if none is named twice.
term updated(const term& target, const term& value, const update_rule* rule);

} // namespace vex::detail
