// The lines of an array's last axis are runs or segments of equal length, each of which lies on one device.
// Those of another axis are transposed into that place, and back.
#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/operands.hpp"
#include "algorithms/each/records.hpp"
#include "algorithms/each/repartition.hpp"
#include "algorithms/fold/count_type.hpp"
#include "algorithms/order/merge_engine.hpp"
#include "base/text.hpp"
#include "runtime/exchange/ranks.hpp"
#include "runtime/recording/recorder.hpp"
#include "terms/formula.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/compiled/algorithms/assign.hpp>
#include <vexil/compiled/algorithms/lines.hpp>
#include <vexil/compiled/algorithms/order.hpp>
#include <vexil/compiled/algorithms/segments.hpp>
#include <vexil/error.hpp>

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace vex::detail {
namespace {

/// Arrays of one shape, with one axis moved to the end.
class line_order {
public:
    line_order(const char* operation, const array_shape& shape, std::ptrdiff_t number)
        : shape_(shape), moved_(shape), order_(shape.size()) {
        const auto axis = static_cast<std::ptrdiff_t>(axis_named(operation, number, shape.size()));
        std::iota(order_.begin(), order_.end(), 0);
        std::rotate(order_.begin() + axis, order_.begin() + axis + 1, order_.end());
        std::rotate(moved_.begin() + axis, moved_.begin() + axis + 1, moved_.end());
    }

    bool is_unchanged() const { return std::ranges::is_sorted(order_); }
    std::size_t length() const { return moved_.back(); }
    bool has_one_line() const { return items_in(shape_) == length(); }

    /// A new vector for the lines.
    term scratch(const type_ref& type, const queue_list& queues) const {
        return vector_term(type, {type->size, row_layout(queues, moved_)});
    }

    void gather(const term& array, const term& lines) const { assign(shaped(lines), viewed(array)); }

    void scatter(const term& lines, const term& array) const {
        std::vector<std::ptrdiff_t> back(order_.size());
        for (std::size_t k = 0; k < order_.size(); ++k)
            back[static_cast<std::size_t>(order_[k])] = static_cast<std::ptrdiff_t>(k);
        assign(array, is_unchanged() ? shaped(lines) : view_term(transposing(moved_, back), shaped(lines)));
    }

    /// Item i is its place in its line.
    term places(std::size_t items) const { return counted(items, 0, 1); }

    /// Item i is the number of its line, modulo 2^32. A CPU finds that in whole vectors if i has 31 bits.
    term line_numbers(std::size_t items) const {
        const type_ref& word = type_of<std::uint32_t>();
        if (items > std::numeric_limits<std::int32_t>::max()) return converted(word, counted(items, 1, 0));
        const auto apply = [](const char* symbol, const term& left, std::uint64_t right) {
            return combine({.kind = node_kind::infix, .type = type_of<std::uint64_t>(), .text = symbol},
                           std::array{left, scalar_of(right)});
        };
        const divisor by(length(), 32);
        return converted(word, apply(">>", apply("*", indices(items), by.reciprocal), 31 + by.shift));
    }

private:
    term counted(std::size_t items, std::ptrdiff_t per_line, std::ptrdiff_t per_item) const {
        term numbers = indices(items);
        set_map(numbers.operands.front(), {0, {{items / length(), per_line}, {length(), per_item}}});
        return numbers;
    }

    term shaped(const term& lines) const { return array_term(lines.type(), vector_of(lines), moved_); }
    term viewed(const term& array) const {
        return is_unchanged() ? array : view_term(transposing(shape_, order_), array);
    }

    array_shape shape_;
    array_shape moved_;
    std::vector<std::ptrdiff_t> order_;
};

struct line_scan {
    scan_kind kind;
    std::ptrdiff_t axis;
    callable op;
    std::vector<std::byte> init; ///< empty if there is none
};

term own_part_of(const term& vector, std::size_t part) {
    return vector_term(vector.type(), part_of(vector_of(vector), part));
}

void scan_runs_of(const line_order& lines, const term& input, const term& output, const line_scan& how) {
    const void* const init = how.init.empty() ? nullptr : how.init.data();
    const std::size_t items = vector_of(output).size();
    if (items == lines.length()) return scan(how.kind, input, output, how.op, init);
    if (items == 0) return;
    scan_by_key(how.kind, {lines.line_numbers(items), input, {}, how.op}, output, init);
}

void scan_lines(const char* operation, const term& input, const term& result, const line_scan& how) {
    const array_shape shape = shape_of(operation, input);
    const line_order lines(operation, shape, how.axis);
    const queue_list& queues = vector_of(result).shape().queues;
    if (lines.has_one_line() || (lines.is_unchanged() && queues.size() == 1))
        return scan_runs_of(lines, input, result, how);

    const term moved = lines.is_unchanged() ? result : lines.scratch(result.type(), queues);
    lines.gather(input, moved);
    for_each_own_part(queues, [&](std::size_t part) {
        const term own = own_part_of(moved, part);
        scan_runs_of(lines, own, own, how);
    });
    if (!lines.is_unchanged()) lines.scatter(moved, array_term(result.type(), vector_of(result), shape));
}

/// For a recording, in which segmented_sort could not wait to learn the lengths of its segments.
void sort_unmeasured_lines(const char* operation, const line_order& lines, const records& items,
                           const term& offsets, const callable& order) {
    const work_range where = work_range::of(layout_of(items), 0);
    if (sort_a_segment_per_block(where, items, offsets, where.size / lines.length(), lines.length(), order))
        return;

    const type_ref& number = count_type_for(where.size);
    const term line_of_item = vector_term(number, {number->size, layout_of(items)});
    assign(line_of_item, lines.counter(where.size, 1, 0));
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

void add_line_scan(const collector& into, const type_ref& type, const term& input, std::ptrdiff_t axis,
                   scan_kind kind, const callable& op, const void* init) {
    const auto* const bytes = static_cast<const std::byte*>(init);
    const line_scan how{kind, axis, op, {bytes, bytes + (init == nullptr ? 0 : type->size)}};
    const char* operation = kind == scan_kind::inclusive ? "inclusive_scan" : "exclusive_scan";
    const array_shape shape = shape_of(operation, input);
    axis_named(operation, axis, shape.size());
    add_computed_array(into, type, shape, {input}, [=](const vector_storage& result) {
        scan_lines(operation, input, vector_term(type, result), how);
    });
}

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
        assign(*items.values, lines.places(result.size()));
        sort_stored_lines("argsort", lines, items, order);
        lines.scatter(*items.values, array_term(type_of<std::size_t>(), result, shape));
    });
}

} // namespace vex::detail
