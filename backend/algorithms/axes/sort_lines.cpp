// A sort along an axis is a segmented sort on each device.
#include "algorithms/axes/line_order.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/records.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/order/merge_engine.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/recording/recorder.hpp"

#include <vexil/compiled/algorithms/lines.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/error.hpp>

namespace vex::detail {
namespace {

/// For a recording, in which segmented_sort could not wait to learn the lengths of its segments.
void sort_unmeasured_lines(const char* operation, const line_order& lines, const records& items,
                           const term& offsets, const callable& order) {
    const work_range where = work_range::of(layout_of(items), 0);
    if (sort_a_segment_per_block(where, items, offsets, where.size / lines.length(), lines.length(), order))
        return;

    const type_ref& number = count_type_for(where.size);
    const term line_of_item = vector_term(number, {number->size, layout_of(items)});
    assign(line_of_item, lines.counted(where.size, 1, 0));
    sort(operation, {items.keys, side_by_side({line_of_item, items.values})}, order);
    sort(operation, {line_of_item, side_by_side(items)}, make_order(direction::ascending, number));
}

void sort_stored_lines(const char* operation, const line_order& lines, const records& items,
                       const callable& order) {
    if (lines.has_one_line()) return sort(operation, items, order);
    const layout& shape = layout_of(items);
    for_each_own_part(shape.queues, [&](std::size_t part) {
        if (shape.part_size(part) == 0) return;
        records own{own_part_of(items.keys, part)};
        if (items.values) own.values = own_part_of(*items.values, part);
        const term offsets = formula(type_of<std::uint64_t>(), "return line * items;",
                                     {{"line", indices(shape.part_size(part) / lines.length() + 1)},
                                      {"items", scalar_of(lines.length())}});
        if (records_work())
            sort_unmeasured_lines(operation, lines, own, offsets, order);
        else
            segmented_sort(operation, own, offsets, order);
    });
}

} // namespace

void sort_lines(const char* operation, const records& items, std::ptrdiff_t axis, const callable& order) {
    const array_shape shape = shape_of(operation, items.keys);
    const line_order lines(operation, shape, axis);
    if (items.values && shape_of(operation, *items.values) != shape)
        throw error(formatted("{}: the keys have the shape {} but the values {}; the shapes must match",
                              operation, text_of(shape), text_of(shape_of(operation, *items.values))));
    if (items_in(shape) == 0 || lines.length() == 1) return;

    const queue_list queues = first_queues({&items.keys});
    const layout rows = row_layout(queues, shape);
    const auto is_in_place = [&](const term& array) {
        return lines.is_unchanged() && array.structure->kind == node_kind::vector &&
               vector_of(array).shape().queues == queues && vector_of(array).shape().offsets == rows.offsets;
    };
    const std::vector<term> arrays = columns_of(items);
    std::vector<term> columns;
    for (const term& array : arrays) {
        columns.push_back(is_in_place(array) ? vector_term(array.type(), vector_of(array))
                                             : lines.scratch(array.type(), queues));
        if (!is_in_place(array)) lines.gather(array, columns.back());
    }
    sort_stored_lines(operation, lines, join_records(columns, 1), order);
    for (std::size_t c = 0; c < arrays.size(); ++c)
        if (!is_in_place(arrays[c])) lines.scatter(columns[c], arrays[c]);
}

void add_line_argsort(const collector& into, const term& keys, std::ptrdiff_t axis, const callable& order) {
    const array_shape shape = shape_of("argsort", keys);
    const line_order lines("argsort", shape, axis);
    add_computed_array(into, type_of<std::size_t>(), shape, {keys}, [=](const vector_storage& result) {
        const queue_list& queues = result.shape().queues;
        const bool is_short = lines.length() <= std::numeric_limits<std::uint32_t>::max();
        const records items{
            lines.scratch(keys.type(), queues),
            lines.scratch(is_short ? type_of<std::uint32_t>() : type_of<std::size_t>(), queues)};
        lines.gather(keys, items.keys);
        assign(*items.values, lines.counted(result.size(), 0, 1));
        sort_stored_lines("argsort", lines, items, order);
        lines.scatter(*items.values, array_term(type_of<std::size_t>(), result, shape));
    });
}

} // namespace vex::detail
