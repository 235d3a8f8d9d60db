// Conversions between the types of a file's items and a program's, which change no value.
#pragma once

#include "files/npy_header.hpp"

#include <vexil/compiled/describe/type_info.hpp>

#include <span>

namespace vex::detail {

/// `item` is a real, an integer or a complex number.
npy_type npy_type_of(const type_info& item);

void swap_byte_order(npy_type type, std::span<std::byte> items);

/// Throws if `to` cannot hold an item exactly. `first` is the index of the first in the file.
void convert_exactly(npy_type from, std::span<const std::byte> items, npy_type to, std::byte* converted,
                     std::size_t first, place where);

} // namespace vex::detail
