#include "algorithms/axes/shapes.hpp"

#include "algorithms/each/operands.hpp"
#include "base/text.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/error.hpp>
#include <vexil/partition.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <utility>

namespace vex::detail {
namespace {

std::optional<std::ptrdiff_t> axis_counted_by(const operand& bound) {
    const auto* position = std::get_if<position_data>(&bound.data);
    return position != nullptr ? position->axis : std::nullopt;
}

bool broadcasts_to(const array_shape& from, const array_shape& to) {
    for (std::size_t k = 1; k <= from.size(); ++k)
        if (from[from.size() - k] != 1 && (k > to.size() || from[from.size() - k] != to[to.size() - k]))
            return false;
    return true;
}

void settle(operand& bound, const array_shape& shape, std::size_t items) {
    auto* position = std::get_if<position_data>(&bound.data);
    if (const auto number = axis_counted_by(bound)) {
        index_map map = broadcast_map({}, shape);
        map.axes[axis_named("axis_index", *number, shape.size())].stride = 1;
        set_map(bound, map.merged());
        *position = {0, items};
        return;
    }
    const auto own = std::exchange(bound.shape, nullptr);
    const std::optional<std::size_t> size = own ? items_in(*own) : size_given_by(bound);
    // What has no axes is the same at any index, which a view of it may ask for.
    if (!size || (*size == items && !(own && own->empty()))) return;

    index_map map = broadcast_map(own ? *own : array_shape{*size}, shape);
    if (bound.map) map = composed(*bound.map, map).value();
    if (position != nullptr) {
        map.start += static_cast<std::ptrdiff_t>(position->offset);
        *position = {0, items};
    } else {
        bound.reads = reading::mapped_item;
    }
    set_map(bound, map.merged());
}

/// The operands of each member of a tuple, or else all of them.
short_list<std::span<operand>, 4> operands_by_column(term& items) {
    short_list<std::span<operand>, 4> columns;
    if (items.structure->kind != node_kind::tuple) {
        columns.emplace_back(items.operands);
        return columns;
    }
    operand* next = items.operands.data();
    for (const expr& member : items.structure->children)
        columns.emplace_back(std::exchange(next, next + member->slots), member->slots);
    return columns;
}

/// A flat target takes any shape of its size. Flat operands of that size then go with it, as in `x += a`,
/// unless they would broadcast against a column.
array_shape shape_for_flat(std::span<const operand> target, std::size_t size,
                           std::span<const operand> value) {
    const auto is_another_flat = [&](const operand& bound) {
        const auto is_this = [&](const operand& stored) {
            return stored.vector() != nullptr && bound.vector() != nullptr &&
                   *stored.vector() == *bound.vector();
        };
        return !bound.shape && size_given_by(bound) == size && std::ranges::none_of(target, is_this);
    };
    if (const auto others = shape_among("assignment", value, size);
        others && items_in(*others) == size &&
        (others->empty() || others->back() != 1 || std::ranges::none_of(value, is_another_flat)))
        return *others;
    const auto shape = shape_among("assignment", value);
    if (!shape || shape->empty()) return {size};
    if (items_in(*shape) != size)
        throw error(
            formatted("assignment: {} items in the target but {} in the expression, whose shape is {}; "
                      "the sizes must match",
                      size, items_in(*shape), text_of(*shape)));
    return *shape;
}

std::optional<array_shape> settle_column(std::span<operand> target, std::span<operand> value) {
    const bool is_unsized = target.size() == 1 && target.front().vector() != nullptr &&
                            target.front().vector()->shape().parts() == 0 && !target.front().shape;
    const auto own = is_unsized ? std::nullopt : shape_among("assignment", target);
    if (!has_shapes(target)) {
        auto shape = own ? shape_for_flat(target, items_in(*own), value) : shape_among("assignment", value);
        if (shape) settle(value, *shape);
        return shape;
    }
    const array_shape& shape = own.value();
    const array_shape given = shape_among("assignment", value).value_or(shape);
    if (!broadcasts_to(given, shape))
        throw error(formatted("assignment: the target has the shape {} but the expression {}, which does not "
                              "broadcast to it",
                              text_of(shape), text_of(given)));
    settle(target, shape);
    settle(value, shape);
    return shape;
}

} // namespace

std::size_t items_in(const array_shape& shape) {
    std::ptrdiff_t items = 1;
    for (const std::size_t extent : shape)
        if (__builtin_mul_overflow(items, extent, &items))
            throw error(formatted("an array of the shape {} has too many items to index", text_of(shape)));
    return items;
}

std::string text_of(const array_shape& shape) {
    std::vector<std::string> extents(shape.size());
    std::ranges::transform(shape, extents.begin(), [](std::size_t extent) { return std::to_string(extent); });
    return formatted("({})", join(extents, ", "));
}

array_shape common_shape(const char* operation, const array_shape& a, const array_shape& b) {
    array_shape both = a.size() < b.size() ? b : a;
    const array_shape& other = a.size() < b.size() ? a : b;
    for (std::size_t k = 1; k <= other.size(); ++k)
        if (both[both.size() - k] == 1) both[both.size() - k] = other[other.size() - k];
    if (!broadcasts_to(other, both))
        throw error(formatted("{}: the shapes {} and {} do not match; from the last axis on, extents must be "
                              "equal or 1",
                              operation, text_of(a), text_of(b)));
    return both;
}

std::size_t axis_named(const char* operation, std::ptrdiff_t number, std::size_t axes) {
    const std::ptrdiff_t axis = number < 0 ? number + static_cast<std::ptrdiff_t>(axes) : number;
    if (axis < 0 || std::cmp_greater_equal(axis, axes))
        throw error(
            formatted("{}: there is no axis {} among {}; axes count from 0", operation, number, axes));
    return axis;
}

std::vector<bool> axes_named(const char* operation, std::span<const std::ptrdiff_t> numbers,
                             std::size_t axes) {
    std::vector<bool> is_named(axes);
    for (const std::ptrdiff_t number : numbers) {
        const std::size_t axis = axis_named(operation, number, axes);
        if (is_named[axis]) throw error(formatted("{}: axis {} is named twice", operation, axis));
        is_named[axis] = true;
    }
    return is_named;
}

// A partition's bounds are multiples of 16, so a sixteenth of them is exact.
layout row_layout(const queue_list& queues, const array_shape& shape) {
    const std::size_t items = items_in(shape);
    if (queues.size() == 1 || items == 0 || shape.empty()) return layout::share(queues, items);
    layout rows = layout::share(queues, 16 * shape.front());
    for (std::size_t& offset : rows.offsets)
        offset = offset / 16 * (items / shape.front());
    return rows;
}

void add_array(const collector& into, const type_ref& item, const vector_storage& items,
               const std::shared_ptr<const array_shape>& shape) {
    if (items.size() != items_in(*shape))
        throw error(formatted("an array has the shape {}, but its vector has been resized to {} items",
                              text_of(*shape), items.size()));
    into.add_vector(item, items);
    into.operands.back().shape = shape;
}

term array_term(const type_ref& item, const vector_storage& items, const array_shape& shape) {
    term leaf = vector_term(item, items);
    leaf.operands.front().shape = std::make_shared<const array_shape>(shape);
    return leaf;
}

void add_axis_index(const collector& into, std::ptrdiff_t axis) {
    into.add_position(0, no_length);
    std::get<position_data>(into.operands.back().data).axis = axis;
}

array_shape allocate_like(vector_storage& items, const term& value, std::size_t axes) {
    const auto found = shape_among("assignment", value.operands);
    if (!found) throw error("assignment: nothing gives the array a shape; construct it with extents");
    if (std::max<std::size_t>(found->size(), 1) != axes)
        throw error(formatted("assignment: the array has {} axes, but the expression has the shape {}", axes,
                              text_of(*found)));
    require_old_items(items, value);
    const array_shape shape = found->empty() ? array_shape{1} : *found;
    items.allocate(row_layout(first_queues({&value}), shape));
    return shape;
}

void require_one_per_axis(std::size_t values, std::size_t dimensions) {
    if (values != dimensions)
        throw error(formatted("{} values for {} axes; give one for each", values, dimensions));
}

void require_host_items(const array_shape& shape, std::size_t host_items) {
    if (items_in(shape) != host_items)
        throw error(formatted("multi_array: the shape {} has {} items, but {} are given", text_of(shape),
                              items_in(shape), host_items));
}

void require_axes(const char* operation, axis_numbers numbers, std::size_t axes) {
    axes_named(operation, numbers, axes);
}

bool has_axes(const term& items) {
    return std::ranges::any_of(items.operands, [](const operand& bound) {
        return bound.shape || bound.map || bound.is_computed || axis_counted_by(bound);
    });
}

bool has_shapes(std::span<const operand> operands) {
    return std::ranges::any_of(operands, [](const operand& bound) {
        return bound.is_in_step() && (bound.shape || axis_counted_by(bound));
    });
}

std::optional<std::size_t> size_given_by(const operand& bound) {
    if (bound.reads == reading::mapped_item) return bound.map->size();
    if (!bound.is_in_step()) return std::nullopt;
    if (bound.vector() != nullptr) return bound.vector()->size();
    const auto* position = std::get_if<position_data>(&bound.data);
    return position == nullptr || position->yields ? std::nullopt : position->length;
}

// Flat operands do not broadcast among themselves, unless an array stands beside them.
std::optional<array_shape> shape_among(const char* operation, std::span<const operand> operands,
                                       std::optional<std::size_t> whole) {
    const bool broadcasts = std::ranges::any_of(operands, [](const operand& bound) {
        return bound.is_in_step() && bound.shape && !bound.shape->empty();
    });
    std::optional<array_shape> found;
    for (const operand& bound : operands) {
        if (bound.shape && bound.is_in_step()) {
            if (found != *bound.shape)
                found = found ? common_shape(operation, *found, *bound.shape) : *bound.shape;
        } else if (const auto size = size_given_by(bound); size && size != whole) {
            if (!broadcasts && found && !found->empty() && found->front() != *size)
                throw error(formatted("{}: it reads vectors of {} and {} items; the sizes must match",
                                      operation, found->front(), *size));
            found = common_shape(operation, found.value_or(array_shape{}), {*size});
        }
    }
    return found;
}

array_shape shape_of(const char* operation, const term& items) {
    return shape_among(operation, items.operands).value_or(array_shape{});
}

index_map broadcast_map(const array_shape& from, const array_shape& to) {
    const index_map source = index_map::dense(from);
    index_map map = index_map::dense(to);
    for (std::size_t k = 1; k <= to.size(); ++k)
        map.axes[to.size() - k].stride =
            k <= from.size() && from[from.size() - k] != 1 ? source.axes[from.size() - k].stride : 0;
    return map;
}

void settle(std::span<operand> operands, const array_shape& shape) {
    const std::size_t items = items_in(shape);
    for (operand& bound : operands) {
        if (bound.reads == reading::neighbours && bound.vector()->size() != items)
            throw error("a vex::stencil cannot be broadcast; assign its result to a vector first");
        if (bound.is_in_step() || bound.reads == reading::mapped_item) settle(bound, shape, items);
    }
}

void settle(const char* operation, term& items) {
    for (const std::span<operand> column : operands_by_column(items))
        if (has_shapes(column)) settle(column, shape_among(operation, column).value_or(array_shape{}));
}

std::optional<array_shape> settle(term& target, term& value) {
    const auto targets = operands_by_column(target);
    const auto values = operands_by_column(value);
    std::optional<array_shape> first;
    for (std::size_t c = 0; c < targets.size(); ++c) {
        const std::optional<array_shape> shape = settle_column(targets[c], values.at(c));
        if (first && shape && items_in(*shape) != items_in(*first))
            throw error(formatted("assignment: the targets have the shapes {} and {}; their sizes must match",
                                  text_of(*first), text_of(*shape)));
        if (!first) first = shape;
    }
    return first;
}

} // namespace vex::detail
