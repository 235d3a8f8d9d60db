// Vectors whose items take a kernel of their own, such as sparse products. An assignment lets one of them
// take the rest of the expression into that kernel, which saves a pass over memory.
#pragma once

#include "algorithms/each/aliasing.hpp"
#include "launch/bound_recipe.hpp"

#include <cstddef>
#include <memory>

namespace vex::detail {

/// Device code that makes the items of a deferred vector for a fold. It gives `fed_t`, and
/// `feed_pack(io, first, items)`, which may also fill the places beyond the vector's end.
struct item_feed {
    bound_recipe code;
    type_ref type;
    unsigned chunk_pack;    ///< the PACK that it needs in a chunk; in a tile that is 1
    std::size_t read_bytes; ///< for each item, roughly
};

class deferred_vector : public preparation {
public:
    /// Fills the operand's vector.
    void prepare(operand& bound, const layout& call) const final;

    /// Stores each item of `value` in `target`. The operand in that slot of `value` stands for this vector.
    /// The operands have been checked against `shape`, and protected from each other.
    virtual void assign(const layout& shape, const term& target, const term& value,
                        std::size_t slot) const = 0;

    /// Whether the two are sure to have the same items.
    virtual bool is_same_as(const deferred_vector& /*other*/) const { return false; }

    virtual bool can_feed() const { return false; }

    /// Calls `fold` for each of this rank's partitions that has items. It may store to `outputs`.
    virtual void feed(const layout& /*shape*/, alias_guard& /*outputs*/,
                      const std::function<void(const work_range&, const item_feed&)>& /*fold*/) const {}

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

/// For a fold of `values` that also stores `stored` in `target`; those two may be empty. Equal deferred
/// vectors come to be computed once. If one can feed the fold, it is returned, and replace_fed_leaves() finds
/// its places.
std::shared_ptr<const deferred_vector> take_feed(const term& target, term& stored, term& values);

/// Makes those places the parameter 0.
void replace_fed_leaves(term& whole);

/// The term with another in place of the leaf in that slot.
term with_leaf_replaced(const term& whole, std::size_t slot, const term& replacement);

} // namespace vex::detail
