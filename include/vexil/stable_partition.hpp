// The items for which a condition is not zero, and then the others, each in their order.
// Both forms block, and return the number of the first kind.
#pragma once

#include <vexil/copy_if.hpp>

#include <cstddef>

namespace vex {

/// The outputs have the size of the input, or are default-constructed.
template <detail::columns Items, detail::condition Condition, detail::vectors_for_keys<Items> Outputs>
std::size_t stable_partition(const Items& items, const Condition& condition, Outputs&& outputs) {
    using namespace detail;
    return detail::stable_partition(lower_columns(as_columns(items)), lower(as_node(condition)),
                                    lower_columns(as_columns(outputs)));
}

/// In place, on a vector or a tuple of them.
template <class Vectors, detail::condition Condition>
    requires detail::vectors_for_keys<Vectors, std::remove_reference_t<Vectors>>
std::size_t stable_partition(Vectors&& vectors, const Condition& condition) {
    return vex::stable_partition(vectors, condition, vectors);
}

} // namespace vex
