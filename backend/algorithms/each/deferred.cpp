#include "algorithms/each/deferred.hpp"

#include "base/build_cache.hpp"

#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/error.hpp>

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

/// It names the places of the vector that feeds a fold.
constexpr std::uint64_t fed_mark = ~std::uint64_t{0};

struct deferred_leaf {
    const deferred_vector* vector;
    operand* bound;
    bool is_replaceable;
};

class computed_vector final : public preparation {
public:
    computed_vector(std::size_t size, std::function<vector_storage(const layout&)> compute)
        : size_(size), compute_(std::move(compute)) {}

    void prepare(operand& bound, const layout& call) const override {
        if (size_ == 0 && !bound.is_in_step())
            throw error("a view's source has no size; give it one with element_index(0, size)");
        bound.data = compute_(bound.is_in_step() ? call : layout::share(call.queues, size_));
    }

private:
    std::size_t size_;
    std::function<vector_storage(const layout&)> compute_;
};

} // namespace

// Until then the operand is whatever tells the call as much as the inputs do.
void add_computed_vector(const collector& into, const type_ref& item, const term& inputs,
                         std::function<vector_storage(const layout&)> compute) {
    const auto [queues, size] = properties_of(inputs);
    if (size > 0 && !queues.empty())
        into.add_vector(item, {item->size, layout::share(queues, size)});
    else
        into.operands.push_back({.data = position_data{0, size, size == 0}, .type = item});
    into.operands.back().pending = std::make_shared<computed_vector>(size, std::move(compute));
}

void deferred_vector::prepare(operand& bound, const layout& call) const {
    const term items = vector_term(bound.type, *bound.vector());
    assign({call.queues, bound.vector()->shape().offsets}, items, items, 0);
}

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

std::shared_ptr<const deferred_vector> take_feed(const term& target, term& stored, term& values) {
    short_list<deferred_leaf, 4> leaves;
    for (term* whole : {&stored, &values})
        for (std::size_t slot = 0; slot < whole->operands.size(); ++slot)
            if (const auto* vector =
                    dynamic_cast<const deferred_vector*>(whole->operands[slot].pending.get()))
                leaves.push_back({vector, &whole->operands[slot], is_replaceable(*whole->structure, slot)});

    std::shared_ptr<const deferred_vector> feed;
    for (const deferred_leaf& first : leaves) {
        if (!first.bound->pending) continue;
        const std::shared_ptr<const deferred_vector> vector(first.bound->pending, first.vector);
        const auto is_same = [&](const deferred_leaf& leaf) {
            return &leaf == &first || (leaf.bound->pending && leaf.vector->is_same_as(*vector));
        };
        const auto is_in_the_way = [&](const deferred_leaf& leaf) {
            return is_same(leaf) && !leaf.is_replaceable;
        };
        const layout& shape = first.bound->vector()->shape();
        const bool feeds = !feed && vector->can_feed() && std::ranges::none_of(leaves, is_in_the_way) &&
                           is_partitioned_like(target, shape) && is_partitioned_like(stored, shape) &&
                           is_partitioned_like(values, shape);
        if (feeds) feed = vector;

        for (const deferred_leaf& leaf : leaves) {
            if (!is_same(leaf)) continue;
            leaf.bound->data = first.bound->data;
            if (feeds) leaf.bound->mark = fed_mark;
            if (feeds || &leaf != &first) leaf.bound->pending = nullptr;
        }
    }
    return feed;
}

void replace_fed_leaves(term& whole) {
    for (std::size_t slot = whole.operands.size(); slot-- > 0;) {
        if (whole.operands[slot].mark != fed_mark) continue;
        const auto describe = [&] {
            return with_leaf(*whole.structure, slot, make_parameter(whole.operands[slot].type, 0));
        };
        whole.structure = memoised(describe, whole.structure->id, slot);
        whole.operands.erase(whole.operands.begin() + static_cast<std::ptrdiff_t>(slot));
    }
}

term with_leaf_replaced(const term& whole, std::size_t slot, const term& replacement) {
    const auto describe = [&] { return with_leaf(*whole.structure, slot, replacement.structure); };
    term changed{memoised(describe, whole.structure->id, slot, replacement.structure->id), whole.operands};
    const auto next = changed.operands.erase(changed.operands.begin() + static_cast<std::ptrdiff_t>(slot));
    changed.operands.insert(next, replacement.operands.begin(), replacement.operands.end());
    return changed;
}

} // namespace vex::detail
