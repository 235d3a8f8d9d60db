#pragma once

#include "algorithms/axes/shapes.hpp"

#include <vexil/compiled/algorithms/array_views.hpp>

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

view_ref make_view(const char* operation, std::optional<array_shape> source, index_map map);

/// Cuts axis `number` down to a range.
void narrow_axis(index_map& map, std::size_t number, const range& chosen);

} // namespace vex::detail
