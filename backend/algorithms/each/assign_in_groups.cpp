#include "algorithms/axes/assign_arrays.hpp"
#include "algorithms/axes/shapes.hpp"
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "base/sizes.hpp"

#include <vexil/compiled/algorithms/assign.hpp>

namespace vex::detail {
namespace {

// OpenCL promises 1,024 bytes of arguments, and the size takes 8. Devices that allow more would run out of
// registers.
constexpr std::size_t operand_room = 1024 - 8;

/// An upper bound: a buffer may come with an offset and a size, and a wide scalar with padding.
std::size_t operand_bytes(const expr_node& node) {
    if (node.kind == node_kind::vector) return 16;
    if (node.kind == node_kind::pointer) return 24;
    if (node.children.empty())
        return node.slots * (round_up(node.type->size, 8) + round_up(node.type->alignment, 8) - 8);
    std::size_t bytes = 0;
    for (const expr& child : node.children)
        bytes += operand_bytes(*child);
    return bytes;
}

std::size_t operand_bytes(const expr& target, const expr& value) {
    const std::size_t report = target->checks_indices || value->checks_indices ? 8 : 0;
    return operand_bytes(*target) + operand_bytes(*value) + report;
}

struct column_group {
    std::vector<term> targets;
    std::vector<term> values;
    std::size_t bytes = 0;
};

} // namespace

bool fits_one_kernel(const expr& target, const expr& value) {
    return operand_bytes(target, value) <= operand_room;
}

void assign_in_groups(term targets, term values, const queue_list& queues) {
    if (has_axes(targets) || has_axes(values))
        return assign_by_columns(std::move(targets), std::move(values), queues);
    layout_finder operands("assignment");
    const layout shape =
        operands.assigned("target", targets).input_with_effects("expression", values).find_enqueued(queues);
    operands.size_targets(shape);

    std::vector<term> target_columns = columns_of(targets);
    std::vector<term> value_columns = columns_of(values);
    std::vector<column_group> groups(1);
    alias_guard earlier_groups(queues);
    for (std::size_t c = 0; c < target_columns.size(); ++c) {
        const std::size_t bytes = operand_bytes(target_columns[c].structure, value_columns[c].structure);
        if (groups.back().bytes > 0 && groups.back().bytes + bytes > operand_room) {
            for (const term& written : groups.back().targets)
                earlier_groups.add_output(written, reach::elsewhere);
            groups.emplace_back();
        }
        earlier_groups.protect(value_columns[c], reach::elsewhere);
        earlier_groups.protect_target(target_columns[c]);
        groups.back().targets.push_back(target_columns[c]);
        groups.back().values.push_back(value_columns[c]);
        groups.back().bytes += bytes;
    }
    for (const column_group& group : groups)
        assign(join_columns(group.targets), join_columns(group.values), queues);
}

} // namespace vex::detail
