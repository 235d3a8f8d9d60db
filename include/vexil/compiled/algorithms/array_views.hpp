// The compiled side of views. A view is a gather whose index is a position under a map.
#pragma once

#include <vexil/compiled/algorithms/arrays.hpp>
#include <vexil/views/extents.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace vex::detail {

/// A view's shape, and the item of its source that stands at each place.
struct view_plan;
using view_ref = std::shared_ptr<const view_plan>;

using axis_numbers = std::span<const std::ptrdiff_t>;

/// What stands beyond the ends of an axis.
enum class edge_kind { wrap, clamp, mirror, fill };

// Each takes the shape of the source.

view_ref selecting(const array_shape& source, std::span<const range> chosen);
view_ref transposing(const array_shape& source, axis_numbers order); ///< with no order, it reverses the axes
view_ref reshaping(const array_shape& source, const array_shape& shape);
view_ref broadcasting(const array_shape& source, const array_shape& shape);

/// Under `fill` it clamps, and add_edge_count tells which items to replace.
view_ref shifting(const array_shape& source, axis_numbers offsets, edge_kind edges);

struct slice_axis {
    std::size_t length;
    std::ptrdiff_t stride;
};

/// Cuts axis `number` down to a range. Returns how far that moves the first item.
std::ptrdiff_t narrow_axis(slice_axis& whole, std::size_t number, const range& chosen);

// These make slices, which read any source that has their items, flat.

using extent_span = std::span<const std::size_t>;

view_ref slicing(extent_span shape);
view_ref slicing(std::size_t start, std::span<const slice_axis> axes);
view_ref spreading(extent_span shape, axis_numbers source_axes);

/// Throws unless the vector has the slice's items, or has no queues yet.
void require_within(const view_plan& slice, const vector_storage& items);

/// Throws if a number names no axis among so many, or the same as another.
void require_axes(const char* operation, axis_numbers numbers, std::size_t axes);

/// The same items, with one axis.
view_ref flattening(const view_ref& view);

const array_shape& shape_of(const view_plan& view);

expr view_structure(const expr& source);
term view_term(const view_ref& view, const term& source);

/// The operand of a view's index. Those of its source follow, and are then noted.
void add_view_index(const collector& into, const view_ref& view);
void note_viewed(const collector& into, std::size_t first, const expr_node& source, const view_ref& view);

/// The operand of a position: on how many axes a shift reads beyond the ends.
void add_edge_count(const collector& into, const view_ref& shift);

/// The operand of a position: the coordinate on that axis of the expression in which it stands.
void add_axis_index(const collector& into, std::ptrdiff_t axis);

/// The flat index of an item. Throws if there is none there.
std::size_t index_at(const array_shape& shape, axis_numbers place);

} // namespace vex::detail
