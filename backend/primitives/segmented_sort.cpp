// A segmented sort is two stable sorts of all the items: by key, and then by segment, whose number each item
// takes along. No step depends on the length of a segment. On one device, those that fit a block, or are very
// short, have faster ways.
#include "engines/label_segments.hpp"
#include "engines/merge.hpp"
#include "engines/records.hpp"
#include "engines/short_segments.hpp"
#include "primitives/aliasing.hpp"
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

    alias_guard aliases;
    for (const term& column : columns_of(items))
        aliases.add_output(column, reach::elsewhere);
    aliases.protect(bounds.values, reach::elsewhere);

    const std::size_t count = bounds.segments();
    if (shape.parts() == 1 && shape.size() > 0 && count > 0) {
        const site where = site::of(shape, 0);
        const std::size_t longest = bounds.longest(where.size);
        if (sort_a_segment_per_block(where, items, bounds, longest, order) ||
            sort_short_segments(where, items, bounds, longest, order))
            return hand_over(shape, columns_of(items));
    }

    const type_ref& number = rank_type_for(count);
    const vector_storage numbers(number->size, shape);
    const term segment_of_item = vector_term(number, numbers);
    segments parts(std::move(bounds), shape);
    label_segments(parts, segment_of_item, std::nullopt);

    if (count <= 1 || shape.size() == 0) return sort(operation, items, order);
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
