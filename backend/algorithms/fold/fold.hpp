// What the reduce and scan engines work on. A primitive is a source, an operator and a sink, not a kernel.
#pragma once

#include "launch/bound_recipe.hpp"

namespace vex::detail {

struct fold_operator {
    type_ref accumulator;
    bound_recipe code; ///< gives acc_t and combine()
    operator_facts facts;

    /// A scan starts from an accumulator of zero bytes, so a carry always exists.
    bool starts_from_zero = false;
};

/// Applies a function to values of `type`.
fold_operator plain_operator(const type_ref& type, const callable& op);

/// A sequence of items under an operator.
struct fold {
    fold_operator op;
    bound_recipe source;     ///< gives what kernels/parts/value_source.cl lists
    std::size_t value_bytes; ///< of the widest thing that the source makes for an item
    std::size_t held_bytes;  ///< of all that a thread keeps of an item

    unsigned fed_pack = 0;     ///< as in a workload
    std::size_t fed_bytes = 0; ///< what the feed reads for an item

    workload measure() const;

    /// The operator and the source, to which an engine adds its own files.
    bound_recipe code() const;
};

/// The bytes of a type, or of the widest member of a tuple: what a pack is sized by.
std::size_t widest_column(const type_ref& type);

/// The items are the values of an expression, converted to the accumulator's type.
fold fold_of_values(const fold_operator& op, const term& values);

} // namespace vex::detail
