// The compiled side of joining and printing arrays.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <iosfwd>
#include <vector>

namespace vex::detail {

enum class join_kind {
    concatenate, ///< along an axis that the parts have
    stack        ///< along a new one
};

/// Adds the operand of a computed array of `type`. `number` names the axis. Throws if the shapes do not
/// match.
void add_joined(const collector& into, const type_ref& type, std::vector<term> parts, join_kind kind,
                std::ptrdiff_t number);

using item_printer = void (*)(std::ostream& out, const void* item);

/// Blocks.
void print_array(std::ostream& out, const term& items, item_printer print);

} // namespace vex::detail
