#include "algorithms/each/deferred.hpp"

#include <algorithm>

namespace vex::detail {
namespace {

/// Returns the number of the child that has the slot, and makes `slot` count from that child's first.
std::size_t descend(const expr_node& node, std::size_t& slot) {
    std::size_t child = 0;
    while (slot >= node.children[child]->slots)
        slot -= node.children[child++]->slots;
    return child;
}

/// Whether only operators and functions lie above the leaf, so that its item i serves index i alone.
bool is_replaceable(const expr_node& node, std::size_t slot) {
    using enum node_kind;
    if (node.kind == vector) return true;
    if (!node.wiring.empty()) return false;
    for (const node_kind plain : {prefix, infix, select, cast, builtin, call, tuple}) {
        if (node.kind != plain) continue;
        const std::size_t child = descend(node, slot);
        return is_replaceable(*node.children[child], slot);
    }
    return false;
}

expr with_leaf(const expr_node& node, std::size_t slot, const expr& replacement) {
    if (node.children.empty()) return replacement;
    std::vector<expr> children = node.children;
    expr& changed = children[descend(node, slot)];
    changed = with_leaf(*changed, slot, replacement);
    if (node.kind == node_kind::call) return make_call(node.function, node.type, std::move(children));
    return make_node(node.kind, node.type, node.text, std::move(children));
}

bool is_partitioned_like(const term& items, const layout& shape) {
    return shape.parts() == 1 || std::ranges::all_of(items.operands, [&](const operand& bound) {
               return bound.vector() == nullptr || bound.vector()->shape().parts() == 0 ||
                      bound.vector()->shape().offsets == shape.offsets;
           });
}

} // namespace

void deferred_vector::prepare(operand& bound, const layout& call) const {
    const term items = vector_term(bound.type, *bound.vector());
    assign({call.queues, bound.vector()->shape().offsets}, items, items, 0);
}

deferral take_deferred(const term& target, term& value) {
    for (std::size_t slot = 0; slot < value.operands.size(); ++slot) {
        operand& bound = value.operands[slot];
        auto deferred = std::dynamic_pointer_cast<const deferred_vector>(bound.pending);
        if (!deferred) continue;
        const layout& shape = bound.vector()->shape();
        if (is_replaceable(*value.structure, slot) && is_partitioned_like(target, shape) &&
            is_partitioned_like(value, shape)) {
            bound.pending = nullptr;
            return {std::move(deferred), slot};
        }
    }
    return {};
}

term with_leaf_replaced(const term& whole, std::size_t slot, const term& replacement) {
    term changed{with_leaf(*whole.structure, slot, replacement.structure), whole.operands};
    const auto next = changed.operands.erase(changed.operands.begin() + static_cast<std::ptrdiff_t>(slot));
    changed.operands.insert(next, replacement.operands.begin(), replacement.operands.end());
    return changed;
}

} // namespace vex::detail
