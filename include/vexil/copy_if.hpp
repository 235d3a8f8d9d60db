// The items for which a condition is not zero, in their order. Items are an expression or a tuple of them,
// and are evaluated whether or not they are kept. Both forms block, and return the number kept.
#pragma once

#include <vexil/detail/compaction_primitives.hpp>
#include <vexil/detail/keys.hpp>
#include <vexil/vector.hpp>

#include <cstddef>

namespace vex {

/// Resizes the outputs to the number kept. To do that in one pass it gives them room for every item, which
/// they may keep; copy_if_into needs no such room.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs>
std::size_t copy_if(const Items& items, const Condition& condition, Outputs&& outputs) {
    using namespace detail;
    return detail::copy_if(lower_columns(as_columns(items)), lower(as_node(condition)),
                           lower_columns(as_columns(outputs)));
}

/// Writes to the front of outputs that the caller has sized, and throws if they are too small.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs>
std::size_t copy_if_into(const Items& items, const Condition& condition, Outputs&& outputs) {
    using namespace detail;
    return detail::copy_if_into(lower_columns(as_columns(items)), lower(as_node(condition)),
                                lower_columns(as_columns(outputs)));
}

} // namespace vex
