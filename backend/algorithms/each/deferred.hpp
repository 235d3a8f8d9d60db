// Vectors whose items take a kernel of their own, such as sparse products. An assignment lets one of them
// take the rest of the expression into that kernel, which saves a pass over memory.
#pragma once

#include "terms/operand.hpp"

#include <cstddef>
#include <memory>

namespace vex::detail {

class deferred_vector : public preparation {
public:
    /// Fills the operand's vector.
    void prepare(operand& bound, const layout& call) const final;

    /// Stores each item of `value` in `target`. The operand in that slot of `value` stands for this vector.
    /// The operands have been checked against `shape`, and protected from each other.
    virtual void assign(const layout& shape, const term& target, const term& value,
                        std::size_t slot) const = 0;

protected:
    ~deferred_vector() = default;
};

struct deferral {
    std::shared_ptr<const deferred_vector> vector;
    std::size_t slot = 0;
};

/// Takes from an assignment's value a deferred vector that can do the whole assignment, if it has one.
deferral take_deferred(const term& target, term& value);

/// Whether only operators and functions lie above the leaf, so that its item i serves index i alone.
bool is_replaceable(const expr_node& node, std::size_t slot);

/// The term with another in place of the leaf in that slot.
term with_leaf_replaced(const term& whole, std::size_t slot, const term& replacement);

} // namespace vex::detail
