// The compiled side of eval, views and stencils.
#pragma once

#include <vexil/detail/term.hpp>

#include <optional>

namespace vex::detail {

/// Evaluates each item once, and stores nothing. `where`, if given, says which queue takes which items.
void evaluate(term value, const std::optional<layout>& where = {});

} // namespace vex::detail
