// Broadcasting. A term is *settled* once its operands have been given maps to a common shape, and have lost
// their own shapes. It is then a flat sequence like any other.
#pragma once

#include "terms/index_map.hpp"
#include "terms/operand.hpp"

#include <vexil/compiled/algorithms/arrays.hpp>

#include <optional>
#include <span>

namespace vex::detail {

/// Whether it has an array, a view or a fold, or else is a plain sequence.
bool has_axes(const term& items);

/// Whether any operand has a shape of its own, so that the others are broadcast.
bool has_shapes(std::span<const operand> operands);

/// The size that a flat operand gives its expression.
std::optional<std::size_t> size_given_by(const operand& bound);

/// Nothing if no operand has a size. A flat operand of `whole` items is left out.
std::optional<array_shape> shape_among(const char* operation, std::span<const operand> operands,
                                       std::optional<std::size_t> whole = {});

/// Each operand must broadcast to the shape, or be flat and have its size.
void settle(std::span<operand> operands, const array_shape& shape);

/// Settles each column to its own shape.
void settle(const char* operation, term& items);

/// Settles each column of the value to the shape of its target. Returns that of the first that has one.
std::optional<array_shape> settle(term& target, term& value);

/// From the indices of an array of the shape `to`, to those of one that broadcasts to it.
index_map broadcast_map(const array_shape& from, const array_shape& to);

/// Whether each axis is named. Throws if a number names none, or the same as another.
std::vector<bool> axes_named(const char* operation, std::span<const std::ptrdiff_t> numbers,
                             std::size_t axes);

inline void set_map(operand& bound, index_map map) {
    bound.map = std::make_shared<const index_map>(std::move(map));
}

} // namespace vex::detail
