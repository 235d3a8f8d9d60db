// Takes the arrays that a caller gives, on the host or on the devices, to where a matrix needs them.
#pragma once

#include "sparse/tasks.hpp"

#include <vexil/compiled/sparse/sparse.hpp>

#include <functional>
#include <string>
#include <vector>

namespace vex::detail {

/// For each partition, the items of an array that it needs. They may overlap.
struct array_shares {
    static array_shares of(const layout& shape) { return {shape, shape.offsets}; }

    layout sizes;
    std::vector<std::size_t> firsts;
};

/// The same array with its length, which is unknown_length for a scalar.
given_array measured(given_array items);

/// The same array, evaluated into a vector of that type unless it is on the host or is one already. A scalar
/// is repeated `spare_length` times.
given_array stored(const char* name, const given_array& items, const type_ref& type, const queue_list& queues,
                   std::size_t spare_length);

/// The shares of a stored array. They are only to be read, and only while the array lives.
vector_storage deal_out(const given_array& items, const array_shares& shares);

/// A stored array, on the host. Blocks.
given_array on_host(const given_array& items);

/// Of a stored array of integers; a negative one wraps around. It blocks if they are on the devices.
std::size_t index_at(const given_array& integers, std::size_t i);

/// The same as text.
std::string spell_index(const given_array& integers, std::size_t i);

/// Integers as the workbench's numbers. Those outside [-below, end) may become `end`.
buffer as_numbers(const workbench& bench, const type_ref& type, const buffer& integers, std::size_t end,
                  std::size_t below = 0);

} // namespace vex::detail
