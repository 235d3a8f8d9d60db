#include "algorithms/matmul/strided_factor.hpp"

#include "algorithms/axes/shapes.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

bool is_view_of_child(const term& items) {
    const expr_node& node = *items.structure;
    return node.kind == node_kind::gather && node.children.size() == 2 && node.wiring.empty() &&
           node.children.front()->kind == node_kind::position && items.operands.front().map &&
           std::get<position_data>(items.operands.front().data).offset == 0;
}

/// Whether item i needs only item i of each vector.
bool is_itemwise(const expr_node& node) {
    using enum node_kind;
    constexpr std::array itemwise{vector, scalar, literal, prefix, infix, select, cast, builtin, call};
    return std::ranges::count(itemwise, node.kind) > 0 && !node.has_effects && !node.has_locals &&
           std::ranges::all_of(node.children, [](const expr& child) { return is_itemwise(*child); });
}

} // namespace

std::optional<strided_factor> strided_factor::of(const char* operation, const term& array) {
    const array_shape shape = shape_of(operation, array);
    strided_factor found{array, index_map::dense(shape)};
    settle(found.items.operands, shape);
    while (is_view_of_child(found.items)) {
        const auto both = composed(*found.items.operands.front().map, found.map);
        if (!both || both->axes.size() != shape.size()) return std::nullopt;
        found = {children_of(found.items).back(), *both};
    }
    const auto is_ready = [](const operand& bound) {
        return !bound.map && !bound.pending &&
               (bound.vector() != nullptr || std::holds_alternative<scalar_data>(bound.data));
    };
    if (!is_itemwise(*found.items.structure) || !std::ranges::all_of(found.items.operands, is_ready) ||
        std::ranges::any_of(found.map.axes, &map_axis::has_edges))
        return std::nullopt;
    return found;
}

std::optional<std::ptrdiff_t> strided_factor::step_of(std::size_t first_axis, std::size_t axes) const {
    const map_axis* const first = map.axes.data() + first_axis;
    const index_map group = index_map{0, {first, first + axes}}.merged();
    if (group.axes.size() > 1) return std::nullopt;
    return group.axes.empty() ? 0 : group.axes.front().stride;
}

bool strided_factor::lies_as(const layout& rows) const {
    return map.is_identity() && std::ranges::all_of(items.operands, [&](const operand& bound) {
               return bound.vector() == nullptr || bound.vector()->shape().offsets == rows.offsets;
           });
}

} // namespace vex::detail
