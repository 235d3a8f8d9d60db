// A segmented sort is two stable sorts of all the items: by key, and then by segment, whose number each item
// takes along. No step depends on the length of a segment.
#include "engines/label_segments.hpp"
#include "engines/records.hpp"
#include "primitives/operands.hpp"
#include "primitives/rank.hpp"
#include "primitives/repartition.hpp"
#include "primitives/segment_operands.hpp"

#include <vexil/detail/segment_primitives.hpp>

namespace vex::detail {
namespace {

void sort_segments(const char* operation, const records& items, const term& offsets,
                   const function_ref& order) {
    const queue_list queues = first_queues({&items.keys, &offsets});
    const layout shape = layout_finder(operation).input(items).find_on(queues);
    segment_offsets bounds = find_offsets(operation, offsets, queues);

    const std::size_t count = bounds.segments();
    const type_ref& number = rank_type_for(count);
    const vector_storage numbers(number->size, shape);
    const term segment_of_item = vector_term(number, numbers);
    segments parts(std::move(bounds), shape);
    label_segments(parts, segment_of_item, std::nullopt);

    if (count <= 1) return sort(operation, items, order);
    sort(operation, {items.keys, side_by_side({segment_of_item, items.values})}, order);
    sort(operation, {segment_of_item, side_by_side(items)}, make_order(direction::ascending, number));
}

} // namespace

void segmented_sort(const char* operation, const records& items, const term& offsets,
                    const function_ref& order) {
    with_one_partition(items,
                       [&](const records& vectors) { sort_segments(operation, vectors, offsets, order); });
}

} // namespace vex::detail
