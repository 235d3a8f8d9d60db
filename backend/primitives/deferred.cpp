#include "primitives/deferred.hpp"

#include "primitives/operands.hpp"
#include "runtime/buffer.hpp"

#include <vexil/detail/primitives.hpp>

#include <algorithm>

namespace vex::detail {
namespace {

/// Returns the number of the child that has the slot, and makes `place` count from that child's first.
std::size_t descend(const expr_node& node, std::size_t& place) {
    std::size_t child = 0;
    while (place >= node.children[child]->slots.size())
        place -= node.children[child++]->slots.size();
    return child;
}

/// Whether only operators and functions lie above the leaf, so that its item i serves index i alone.
bool is_replaceable(const expr_node& node, std::size_t place) {
    using enum node_kind;
    if (node.kind == vector) return true;
    for (const node_kind plain : {prefix, infix, select, cast, builtin, call, tuple}) {
        if (node.kind != plain) continue;
        const std::size_t child = descend(node, place);
        return is_replaceable(*node.children[child], place);
    }
    return false;
}

expr with_leaf(const expr_node& node, std::size_t place, const expr& replacement) {
    if (node.children.empty()) return replacement;
    std::vector<expr> children = node.children;
    expr& changed = children[descend(node, place)];
    changed = with_leaf(*changed, place, replacement);
    if (node.kind == node_kind::call) return make_call(node.function, node.type, std::move(children));
    return make_node(node.kind, node.type, node.text, std::move(children));
}

bool is_partitioned_like(const term& items, const layout& shape) {
    return shape.parts() == 1 || std::ranges::all_of(items.operands, [&](const operand& bound) {
               return bound.vector == nullptr || bound.vector->shape().parts() == 0 ||
                      bound.vector->shape().offsets == shape.offsets;
           });
}

} // namespace

void compute(operand& pending, const queue_list& queues) {
    const layout& own = pending.vector->shape();
    require_same_contexts("assignment", queues, own.queues);
    const term items = vector_term(pending.deferred->type(), *pending.vector);
    pending.deferred->assign({queues, own.offsets}, items, items, 0);
    pending.deferred = nullptr;
}

std::optional<std::size_t> compute_all_but_one(const term& target, term& value, const queue_list& queues) {
    const auto can_take_over = [&](std::size_t place) {
        const layout& shape = value.operands[place].vector->shape();
        return is_replaceable(*value.structure, place) && is_partitioned_like(target, shape) &&
               is_partitioned_like(value, shape);
    };

    std::optional<std::size_t> kept;
    for (std::size_t place = 0; place < value.operands.size(); ++place) {
        operand& bound = value.operands[place];
        if (bound.deferred == nullptr) continue;
        if (!kept && can_take_over(place))
            kept = place;
        else
            compute(bound, queues.empty() ? first_queues({&target, &value}) : queues);
    }
    return kept;
}

term with_leaf_replaced(const term& whole, std::size_t place, const term& replacement) {
    term changed{with_leaf(*whole.structure, place, replacement.structure), whole.operands};
    const auto next = changed.operands.erase(changed.operands.begin() + static_cast<std::ptrdiff_t>(place));
    changed.operands.insert(next, replacement.operands.begin(), replacement.operands.end());
    if (changed.structure->adapts_to_data) specialise(changed);
    return changed;
}

} // namespace vex::detail
