// A segmented sort is two stable sorts of all the items: by key, and then by segment, whose number each item
// takes along. No step depends on the length of a segment. On one device, those that fit a block, or are very
// short, have faster ways.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/records.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/order/merge_engine.hpp"
#include "algorithms/segments/segment_operands.hpp"
#include "algorithms/segments/segments.hpp"
#include "runtime/exchange/shared_call.hpp"

#include <vexil/compiled/algorithms/segments.hpp>

namespace vex::detail {
namespace {

void sort_segments(const char* operation, records items, const given_segments& given, const callable& order) {
    const queue_list queues = first_queues({&items.keys, &given.offsets});
    shared_call(operation, queues).function(order.function);
    const layout shape = layout_finder(operation).input(items).find_on(queues);
    segment_offsets bounds = find_offsets(operation, given, queues);

    alias_guard aliases;
    for (const term& column : columns_of(items))
        aliases.add_output(column, reach::elsewhere);
    aliases.protect(bounds.values, reach::elsewhere);

    const std::size_t count = bounds.segments();
    if (shape.parts() == 1 && shape.size() > 0 && count > 0) {
        const work_range where = work_range::of(shape, 0);
        const std::size_t longest = bounds.longest(where.size);
        if (sort_a_segment_per_block(where, items, bounds.values, bounds.segments(), longest, order) ||
            sort_short_segments(where, items, bounds, longest, order))
            return hand_over(shape, columns_of(items));
    }

    const type_ref& number = count_type_for(count);
    const vector_storage numbers(number->size, shape);
    const term segment_of_item = vector_term(number, numbers);
    segments parts(std::move(bounds), shape);
    label_segments(parts, segment_of_item, std::nullopt);

    if (count <= 1 || shape.size() == 0) return sort(operation, items, order);
    sort(operation, {items.keys, side_by_side({segment_of_item, items.values})}, order);
    sort(operation, {segment_of_item, side_by_side(items)}, make_order(direction::ascending, number));
}

} // namespace

void segmented_sort(const char* operation, const records& items, const given_segments& given,
                    const callable& order) {
    call_signature signature("segmented_sort", order);
    add_segments(signature, given);
    signature.add(items);
    repeat_or_do(signature, [&] {
        with_one_partition(items,
                           [&](const records& vectors) { sort_segments(operation, vectors, given, order); });
    });
}

} // namespace vex::detail
