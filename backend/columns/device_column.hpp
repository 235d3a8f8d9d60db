// Items of any type on one device, strings included.
#pragma once

#include "algorithms/each/for_each.hpp"
#include "terms/formula.hpp"

#include <vexil/function.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace vex::detail {

bool is_string(const type_ref& type);

/// The type of a column's items: its own, or string_cell.
const type_ref& stored_type(const type_ref& type);

/// A column of fixed-size items has an empty heap.
struct device_column {
    /// Throws if the heap is too large.
    device_column(const type_ref& of, const backend::command_queue& queue, std::size_t size = 0,
                  std::size_t words = 0);

    /// A string is given as `function(cells, heap, i)`, by default as `bytes`.
    term view(const function_ref& function = nullptr) const;

    /// The items with these indices. It shares the heap.
    device_column gathered(const term& index) const;

    /// The same items, in a heap that holds nothing else.
    device_column packed() const;

    type_ref type;
    untyped_vector items;
    untyped_vector heap;
};

/// One after another. There is at least one, and each is let go once it has been copied.
device_column joined(std::vector<device_column> stretches);

} // namespace vex::detail
