// Shapes, and terms that have one. An operand may carry a shape; that of a term follows from those of its
// operands, by NumPy's rules. A plain vector has one axis, and a scalar none. Items are always row-major.
#pragma once

#include <vexil/compiled/terms/term.hpp>

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace vex::detail {

/// The extent of each axis.
using array_shape = std::vector<std::size_t>;

/// Throws if they are too many to index.
std::size_t items_in(const array_shape& shape);

/// As in `(3, 4)`.
std::string text_of(const array_shape& shape);

/// The shape to which both broadcast. If there is none it throws, and names both.
array_shape common_shape(const char* operation, const array_shape& a, const array_shape& b);

/// Computes nothing. Throws if the operands do not broadcast.
array_shape shape_of(const char* operation, const term& items);

/// The axis that a number names. Negative ones count from the end.
std::size_t axis_named(const char* operation, std::ptrdiff_t number, std::size_t axes);

/// How arrays lie on devices: each has a stretch of the first axis, which depends on its extent alone.
layout row_layout(const queue_list& queues, const array_shape& shape);

/// The operand of a leaf of the kind `vector` that is an array.
void add_array(const collector& into, const type_ref& item, const vector_storage& items,
               const std::shared_ptr<const array_shape>& shape);
term array_term(const type_ref& item, const vector_storage& items, const array_shape& shape);

/// The items of a term, as `item`s in the row_layout of its shape. It copies only if they are not so already.
vector_storage stored_array(const char* operation, const type_ref& item, const term& source);

/// The operand of a leaf of the kind `vector` whose items take kernels of their own, as a product's do.
/// `compute` runs when the call does, unless there are no items. It fills a vector in the row_layout of the
/// shape, on the queues of the inputs, that shares no memory with them: where it can, the assignment's
/// target.
void add_computed_array(const collector& into, const type_ref& item, const array_shape& shape,
                        std::vector<term> inputs, std::function<void(const vector_storage&)> compute);

/// Gives an array that has no queues those of the value, and returns the value's shape, which has `axes`
/// axes.
array_shape allocate_like(vector_storage& items, const term& value, std::size_t axes);

/// Throws unless that many of the host's items fill the shape.
void require_host_items(const array_shape& shape, std::size_t host_items);

} // namespace vex::detail
