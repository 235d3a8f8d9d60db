// Vectors whose items take a kernel of their own, such as sparse products. An assignment lets one of them
// take the rest of the expression into that kernel, which saves a pass over memory.
#pragma once

#include <vexil/detail/term.hpp>

#include <cstddef>
#include <optional>

namespace vex::detail {

class deferred_vector {
public:
    virtual const type_ref& type() const = 0;

    /// Stores each item of `value` in `target`. The operand at `place` in `value` stands for this vector.
    /// The operands have been checked against `shape`, and protected from each other.
    virtual void assign(const layout& shape, const term& target, const term& value,
                        std::size_t place) const = 0;

protected:
    ~deferred_vector() = default;
};

/// Fills the vector of a deferred operand, which then is an ordinary one.
void compute(operand& pending, const queue_list& queues);

/// Computes the deferred operands of an assignment's value, except for one that can take the whole assignment
/// on. Returns its place.
std::optional<std::size_t> compute_all_but_one(const term& target, term& value, const queue_list& queues);

/// The term with another in place of a leaf that compute_all_but_one() has named.
term with_leaf_replaced(const term& whole, std::size_t place, const term& replacement);

} // namespace vex::detail
