// Terms with some of their parts replaced.
#pragma once

#include "terms/operand.hpp"

#include <functional>
#include <optional>
#include <span>

namespace vex::detail {

/// A node of a term, and its operands.
struct subterm {
    const expr_node* operator->() const { return structure.get(); }
    term copy() const { return {structure, {operands.begin(), operands.end()}}; }

    /// The node's children must share no operands.
    subterm child(std::size_t number) const;

    const expr& structure;
    std::span<const operand> operands;
};

inline subterm all_of_term(const term& whole) {
    return {whole.structure, whole.operands};
}

enum class descent {
    everywhere,
    in_step ///< only into what is evaluated at the term's own index
};

using replacer = std::function<std::optional<term>(const subterm&)>;

/// Offers each part to `replace`, from the root down, and goes into those that it declines. It does not go
/// into a node whose children share operands.
term rewritten(const subterm& whole, descent how_far, const replacer& replace);

/// A leaf of the kind `variable`.
term variable_term(const type_ref& type, const std::string& member);

} // namespace vex::detail
