// The merge engine. The merge path deals the output out evenly, whatever the keys. Ties go to the left run.
// If a run is not sorted, or the comparator is no order, the output still has every record once.
#pragma once

#include "algorithms/each/records.hpp"

#include <cstddef>

namespace vex::detail {

/// Records [first, first + size) of a partition.
struct sorted_run {
    const records& items;
    std::size_t first;
    std::size_t size;
};

/// Writes to `output` from index `first` on. All have the same types, and the output overlaps neither run.
void merge(const work_range& where, const sorted_run& left, const sorted_run& right, const records& output,
           std::size_t first, const callable& order);

/// Sorts stably, and leaves `spare` in disorder. All three have the same types. The input is the output, or
/// shares no memory with the other two.
void merge_sort(const work_range& where, const records& input, const records& output, const records& spare,
                const callable& order);

/// Sorts each segment in place, stably, if the lengths suit a block. Otherwise it changes nothing, and
/// returns false. There are `segments` of them, and none has over `longest` items.
bool sort_a_segment_per_block(const work_range& where, const records& items, const term& offsets,
                              std::size_t segments, std::size_t longest, const callable& order);

} // namespace vex::detail
