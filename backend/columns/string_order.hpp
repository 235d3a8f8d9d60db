// Finds the distinct strings of a column, and puts strings in order.
#pragma once

#include "columns/device_column.hpp"

namespace vex::detail {

/// Compares two string_refs byte by byte, as unsigned.
function_ref string_order(direction way);

/// A 32-bit hash of each string.
term string_hashes(const device_column& strings);

/// The distinct strings are numbered in the order in which they first appear. Both have 32-bit items.
struct string_numbers {
    untyped_vector of_item;
    untyped_vector first_items;
};

string_numbers number_strings(const device_column& strings);

/// The 32-bit indices of the strings, in the order in which a stable sort leaves them. `before` takes two
/// `bytes`.
untyped_vector argsort_strings(const device_column& strings, const function_ref& before);

/// The same in byte order, and faster.
untyped_vector argsort_strings(const device_column& strings, direction way);

} // namespace vex::detail
