// The compiled primitives that pick items out.
// Items and keys may be tuples. Each output is a vector; one that is to be resized has a `resizable` operand.
#pragma once

#include <vexil/compiled/algorithms/scalars.hpp>
#include <vexil/compiled/terms/term.hpp>

#include <cstddef>

namespace vex::detail {

// These three keep the items for which `condition` is not zero, and return their number.

/// Resizes the outputs to that number.
std::size_t copy_if(term items, term condition, const term& outputs);

/// Throws if the outputs are smaller.
std::size_t copy_if_into(term items, term condition, const term& outputs);

/// The other items follow the kept ones.
std::size_t stable_partition(const term& items, const term& condition, const term& outputs);

/// Both resize the outputs to the number of runs, and return it. `equal` is null for `==`.
std::size_t unique(term keys, const callable& equal, const term& outputs);
std::size_t run_length_encode(term keys, const callable& equal, const term& run_keys, const term& counts);

/// The index of the first item that is not zero, or else the size. The second leaves it on the devices.
std::size_t find_if(term condition);
void find_if(term condition, const scalar_storage& index);

/// Both return the first such index, or 0 if there are no keys. Under a built-in order they skip NaNs.
std::size_t min_element(term keys, const callable& order);
std::size_t max_element(term keys, const callable& order);

} // namespace vex::detail
