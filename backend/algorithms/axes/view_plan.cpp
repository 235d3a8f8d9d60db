// The maps of all the kinds of view.
#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/views.hpp"
#include "base/build_cache.hpp"
#include "base/text.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <utility>

namespace vex::detail {

struct view_plan {
    const char* operation;

    /// The shape that the source must still have when the view is used. A slice has none: it reads any source
    /// that has its items, flat.
    std::optional<array_shape> source;

    index_map map; ///< with the view's axes
    array_shape shape;
    bool is_flat = false; ///< in an expression it has one axis, as a vector does
    index_map edge_count{};
};

namespace {

std::size_t distance_of(std::ptrdiff_t value) {
    return value < 0 ? 0 - static_cast<std::size_t>(value) : static_cast<std::size_t>(value);
}

view_plan plan_of(const char* operation, std::optional<array_shape> source, index_map map) {
    array_shape shape(map.axes.size());
    std::ranges::transform(map.axes, shape.begin(), &map_axis::length);
    const bool is_flat = !source;
    return {operation, std::move(source), std::move(map), std::move(shape), is_flat};
}

/// A negative index counts from the end of the axis.
range counted_from_start(const range& chosen, std::size_t length) {
    return chosen.is_index && chosen.start < 0 && distance_of(chosen.start) <= length
               ? chosen_range(length - distance_of(chosen.start))
               : chosen;
}

/// An offset with the same effect that is at most the extent, and under it unless items are only replaced.
std::ptrdiff_t least_offset(std::ptrdiff_t offset, std::ptrdiff_t extent, axis_rule rule) {
    if (rule == axis_rule::wrapped) return (offset % extent + extent) % extent;
    if (rule != axis_rule::mirrored) return std::clamp(offset, -extent, extent);
    if (extent == 1) return 0;
    const std::ptrdiff_t period = 2 * extent - 2;
    const std::ptrdiff_t rest = offset % period;
    return rest >= extent ? rest - period : rest <= -extent ? rest + period : rest;
}

void shift_axis(map_axis& axis, std::ptrdiff_t offset, axis_rule rule) {
    const auto extent = static_cast<std::ptrdiff_t>(axis.length);
    if (extent > 0 && offset != 0)
        axis = {axis.length, axis.stride, rule, least_offset(offset, extent, rule), 1, extent};
}

void add_mapped_position(const collector& into, const view_ref& view, const index_map& map) {
    into.add_position(0, no_length);
    operand& added = into.operands.back();
    added.data = position_data{0, map.size()};
    added.map = {view, &map};
    if (!view->is_flat) added.shape = {view, &view->shape};
}

view_ref make_view(const char* operation, std::optional<array_shape> source, index_map map) {
    return std::make_shared<const view_plan>(plan_of(operation, std::move(source), std::move(map)));
}

} // namespace

std::ptrdiff_t narrow_axis(slice_axis& whole, std::size_t number, const range& chosen) {
    if (chosen.is_whole) return 0;
    const auto fail = [&](const std::string& problem) {
        const std::string named =
            chosen.is_index ? formatted("index {}", chosen.start)
                            : formatted("range({}, {}, {})", chosen.start, chosen.stride, chosen.stop);
        throw error(formatted("slice: {} on axis {} {}", named, number, problem));
    };
    if (chosen.stride == 0) fail("has a stride of 0");
    if (chosen.start == chosen.stop) {
        whole.length = 0;
        return 0;
    }
    if ((chosen.stop < chosen.start) != (chosen.stride < 0))
        fail(formatted(
            "steps away from its end; give it a {} stride, or bounds that count from the start of the axis",
            chosen.stop < chosen.start ? "negative" : "positive"));

    const auto first = static_cast<std::size_t>(chosen.start);
    const std::size_t distance = static_cast<std::size_t>(std::max(chosen.start, chosen.stop)) -
                                 static_cast<std::size_t>(std::min(chosen.start, chosen.stop));
    const std::size_t steps = (distance - 1) / distance_of(chosen.stride);
    const std::size_t room = chosen.stride < 0 ? first : whole.length - 1 - first;
    if (first >= whole.length || steps * distance_of(chosen.stride) > room)
        fail(formatted("goes outside its {} items", whole.length));

    const std::ptrdiff_t offset = chosen.start * whole.stride;
    whole = {steps + 1, steps == 0 ? whole.stride : whole.stride * chosen.stride};
    return offset;
}

view_ref selecting(const array_shape& source, std::span<const range> chosen) {
    const auto named = static_cast<std::size_t>(std::ranges::count(chosen, false, &range::is_new_axis));
    if (named > source.size())
        throw error(formatted("slice: {} ranges for the shape {}", named, text_of(source)));
    const index_map whole = index_map::dense(source);
    index_map map;
    std::size_t axis = 0;
    for (const range& each : chosen) {
        slice_axis along{1, 0};
        if (!each.is_new_axis) {
            along = {whole.axes[axis].length, whole.axes[axis].stride};
            map.start += narrow_axis(along, axis++, counted_from_start(each, along.length));
        }
        if (!each.is_index) map.axes.push_back({along.length, along.stride});
    }
    map.axes.insert(map.axes.end(), whole.axes.begin() + static_cast<std::ptrdiff_t>(axis), whole.axes.end());
    return make_view("slice", source, std::move(map));
}

view_ref transposing(const array_shape& source, axis_numbers order) {
    const index_map whole = index_map::dense(source);
    index_map map{0, {whole.axes.rbegin(), whole.axes.rend()}};
    if (!order.empty() && order.size() != source.size())
        throw error(
            formatted("transpose: {} axes are named, but the shape is {}", order.size(), text_of(source)));
    axes_named("transpose", order, source.size());
    for (std::size_t k = 0; k < order.size(); ++k)
        map.axes[k] = whole.axes[axis_named("transpose", order[k], source.size())];
    return make_view("transpose", source, std::move(map));
}

view_ref reshaping(const array_shape& source, const array_shape& shape) {
    array_shape extents = shape; // one may be -1, and then takes what is left
    if (const auto open = std::ranges::find(extents, ~std::size_t{0}); open != extents.end()) {
        *open = 1;
        *open = items_in(source) / std::max<std::size_t>(items_in(extents), 1);
    }
    if (!source.empty() && items_in(source) != items_in(extents))
        throw error(formatted("reshape: the shape {} has {} items, but its source {} has {}",
                              text_of(extents), items_in(extents), text_of(source), items_in(source)));
    return make_view("reshape", source, index_map::dense(extents));
}

view_ref broadcasting(const array_shape& source, const array_shape& shape) {
    if (common_shape("broadcast_to", source, shape) != shape)
        throw error(formatted("broadcast_to: the shape {} does not broadcast to {}", text_of(source),
                              text_of(shape)));
    return make_view("broadcast_to", source, broadcast_map(source, shape));
}

view_ref shifting(const array_shape& source, axis_numbers offsets, edge_kind edges) {
    if (offsets.size() != source.size())
        throw error(formatted("shifted: {} offsets for the shape {}; give one for each axis", offsets.size(),
                              text_of(source)));
    const axis_rule rule = edges == edge_kind::wrap     ? axis_rule::wrapped
                           : edges == edge_kind::mirror ? axis_rule::mirrored
                                                        : axis_rule::clamped;
    view_plan plan = plan_of("shifted", source, index_map::dense(source));
    plan.edge_count = plan.map;
    for (std::size_t k = 0; k < source.size(); ++k) {
        shift_axis(plan.map.axes[k], offsets[k], rule);
        plan.edge_count.axes[k].stride = offsets[k] != 0 ? 1 : 0;
        shift_axis(plan.edge_count.axes[k], offsets[k], axis_rule::beyond);
    }
    return std::make_shared<const view_plan>(std::move(plan));
}

view_ref slicing(extent_span shape) {
    return make_view("slice", std::nullopt, index_map::dense(shape));
}

view_ref slicing(std::size_t start, std::span<const slice_axis> axes) {
    index_map map{static_cast<std::ptrdiff_t>(start), {}};
    for (const auto& [length, stride] : axes)
        map.axes.push_back({length, stride});
    if (map.size() > 0 && map.span().low < 0)
        throw error(formatted("slice: it starts at item {} and steps back to item {}, before the first",
                              start, map.span().low));
    return make_view("slice", std::nullopt, std::move(map));
}

view_ref spreading(extent_span shape, axis_numbers source_axes) {
    axes_named("reshape", source_axes, shape.size());
    index_map map = broadcast_map({}, {shape.begin(), shape.end()});
    std::ptrdiff_t stride = 1;
    for (std::size_t k = source_axes.size(); k-- > 0;) {
        map_axis& axis = map.axes[axis_named("reshape", source_axes[k], shape.size())];
        axis.stride = std::exchange(stride, stride * static_cast<std::ptrdiff_t>(axis.length));
    }
    return make_view("reshape", std::nullopt, std::move(map));
}

void require_within(const view_plan& slice, const vector_storage& items) {
    if (items.shape().parts() > 0) require_items(slice.operation, slice.map, items.size());
}

view_ref flattening(const view_ref& view) {
    view_plan flat = *view;
    flat.is_flat = true;
    return std::make_shared<const view_plan>(std::move(flat));
}

const array_shape& shape_of(const view_plan& view) {
    return view.shape;
}

expr view_structure(const expr& source) {
    const auto describe = [&] {
        return make_node(node_kind::gather, source->type, "",
                         {make_leaf(node_kind::position, type_of<std::size_t>()), source});
    };
    return memoised(describe, source->id);
}

term view_term(const view_ref& view, const term& source) {
    term viewed(view_structure(source.structure));
    add_view_index({viewed.operands}, view);
    viewed.operands.insert(viewed.operands.end(), source.operands.begin(), source.operands.end());
    note_viewed({viewed.operands}, 1, *source.structure, view);
    return viewed;
}

void add_view_index(const collector& into, const view_ref& view) {
    add_mapped_position(into, view, view->map);
}

void add_edge_count(const collector& into, const view_ref& shift) {
    add_mapped_position(into, shift, shift->edge_count);
}

void note_viewed(const collector& into, std::size_t first, const expr_node& source, const view_ref& view) {
    const std::span<operand> read = std::span(into.operands).subspan(first);
    if (view->source) {
        const std::optional<array_shape> shape = shape_among(view->operation, read);
        if (shape && *shape != *view->source)
            throw error(formatted("{}: its source had the shape {}, and now has {}", view->operation,
                                  text_of(*view->source), text_of(*shape)));
        // What has no axes of its own takes those of the view.
        settle(read, view->source->empty() ? view->shape : *view->source);
    }
    note_sliced(read, source, {view, &view->map}, view->operation);
}

std::size_t index_at(const array_shape& shape, axis_numbers place) {
    std::size_t index = 0;
    for (std::size_t k = 0; k < shape.size(); ++k) {
        const std::ptrdiff_t at = counted_from_start(chosen_range(place[k]), shape[k]).start;
        if (at < 0 || std::cmp_greater_equal(at, shape[k]))
            throw error(formatted("multi_array: index {} on axis {} lies outside the shape {}", place[k], k,
                                  text_of(shape)));
        index = index * shape[k] + at;
    }
    return index;
}

} // namespace vex::detail
