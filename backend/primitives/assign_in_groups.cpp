#include "core/arithmetic.hpp"
#include "primitives/aliasing.hpp"
#include "primitives/operands.hpp"
#include "runtime/buffer.hpp"

#include <vexil/detail/column_primitives.hpp>
#include <vexil/detail/primitives.hpp>

namespace vex::detail {
namespace {

// OpenCL promises 1,024 bytes of arguments, and the size takes 8. Devices that allow more would run out of
// registers.
constexpr std::size_t operand_room = 1024 - 8;

/// An upper bound: a buffer may come with an offset, and a wide scalar with padding.
std::size_t operand_bytes(const expr& target, const expr& value) {
    std::size_t bytes = 0;
    for (const expr& side : {target, value})
        for (const slot& place : side->slots)
            bytes += place.takes_buffer()
                         ? 16
                         : round_up(place.type->size, 8) + round_up(place.type->alignment, 8) - 8;
    return bytes;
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

void assign_in_groups(const term& targets, const term& values, const queue_list& queues) {
    layout_finder operands("assignment");
    const layout shape =
        operands.target("target", targets).input_with_effects("expression", values).find(queues);
    if (!queues.empty() && shape.parts() > 0) require_same_contexts("enqueue", shape.queues, queues);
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
