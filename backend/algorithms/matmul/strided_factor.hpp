// Finds how the engine can read an array where it lies, so that transposes, slices and simple expressions of
// it need no copy.
#pragma once

#include "terms/index_map.hpp"
#include "terms/operand.hpp"

#include <optional>

namespace vex::detail {

/// The items of an array are those of a flat expression, at the indices of a map that has the array's axes.
struct strided_factor {
    /// Nothing unless it is made of views over an expression in which each operand is a scalar or a whole
    /// vector.
    static std::optional<strided_factor> of(const char* operation, const term& array);

    /// The one step with which those axes can be walked together, if there is one.
    std::optional<std::ptrdiff_t> step_of(std::size_t first_axis, std::size_t axes) const;

    /// Whether it is row-major, and its vectors are partitioned as that.
    bool lies_as(const layout& rows) const;

    term items;
    index_map map;
};

} // namespace vex::detail
