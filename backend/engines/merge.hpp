// The merge engine. The merge path deals the output out evenly, whatever the keys. Ties go to the left run.
// If a run is not sorted, or the comparator is no order, the output still has every record once.
#pragma once

#include "engines/records.hpp"
#include "engines/segment_offsets.hpp"

#include <cstddef>

namespace vex::detail {

/// Records [first, first + size) of a partition.
struct sorted_run {
    const records& items;
    std::size_t first;
    std::size_t size;
};

/// Writes to `output` from index `first` on. All have the same types, and the output overlaps neither run.
void merge(const site& where, const sorted_run& left, const sorted_run& right, const records& output,
           std::size_t first, const function_ref& order);

/// Sorts `items` in place, stably, and leaves `spare`, which is like them, in disorder.
void merge_sort(const site& where, const records& items, const records& spare, const function_ref& order);

/// Sorts each segment in place, stably, if the lengths suit a block. Otherwise it changes nothing, and
/// returns false. `longest` is what the offsets give.
bool sort_a_segment_per_block(const site& where, const records& items, const segment_offsets& offsets,
                              std::size_t longest, const function_ref& order);

} // namespace vex::detail
