// Brings what a lambda took from the host to a call: as further arguments of its function in an expression,
// or as the captures of a primitive's operator.
#include "algorithms/each/aliasing.hpp"
#include "algorithms/each/operands.hpp"
#include "base/build_cache.hpp"
#include "runtime/memory/buffer.hpp"

#include <vexil/compiled/algorithms/captures.hpp>
#include <vexil/compiled/algorithms/views.hpp>
#include <vexil/context.hpp>
#include <vexil/error.hpp>
#include <vexil/types.hpp>

#include <algorithm>
#include <utility>

namespace vex::detail {
namespace {

void give_each_device_a_copy(operand& indexed) {
    indexed.data = replicate(vector_term(indexed.type, *indexed.vector()));
}

bool is_spread(const operand& captured) {
    return captured.reads == reading::any_copy && captured.vector()->shape().parts() > 1;
}

bool applies_lambda(const expr_node& node) {
    return node.kind == node_kind::applied && node.children.front()->kind == node_kind::lambda;
}

/// Turns each lambda that is applied into a call. `next` is the node's first operand, and moves past its
/// last.
expr with_calls(const expr& node, const operand*& next) {
    if (!node->is_provisional) {
        next += node->slots;
        return node;
    }
    const callable* traced = applies_lambda(*node) ? std::get<lambda_data>(next++->data).get() : nullptr;
    expr_node changed = *node;
    if (traced != nullptr) changed.children.erase(changed.children.begin());
    for (expr& child : changed.children)
        child = with_calls(child, next);
    if (traced == nullptr) return make_node(std::move(changed));

    if (const expr& captures = traced->captures.structure)
        changed.children.insert(changed.children.end(), captures->children.begin(), captures->children.end());
    return make_call(traced->function, node->type, std::move(changed.children));
}

/// The same for the operands.
void add_with_captures(const expr_node& node, operand*& next, std::vector<operand>& all) {
    if (!node.is_provisional) {
        all.insert(all.end(), std::move_iterator(next), std::move_iterator(next + node.slots));
        next += node.slots;
        return;
    }
    const operand* lambda = applies_lambda(node) ? next++ : nullptr;
    for (const expr& child : std::span(node.children).subspan(lambda != nullptr ? 1 : 0))
        add_with_captures(*child, next, all);
    if (lambda == nullptr) return;

    for (const operand& captured : std::get<lambda_data>(lambda->data)->captures.operands) {
        operand& added = all.emplace_back(captured);
        if (added.mark == 0) added.mark = lambda->mark; // so that a temporary's uses stay one value
        if (is_spread(added)) give_each_device_a_copy(added);
        if (added.reads == reading::any_copy) added.reads = reading::own_partition;
    }
}

bool is_operand_of(const call_operands& call, const vector_storage& captured) {
    return std::ranges::any_of(call.terms, [&](const term& each) {
        return std::ranges::any_of(each.operands, [&](const operand& bound) {
            return bound.vector() != nullptr &&
                   (*bound.vector() == captured || share_memory(*bound.vector(), captured));
        });
    });
}

const queue_list& queues_of(const call_operands& call) {
    for (const term& each : call.terms)
        for (const operand& bound : each.operands)
            if (bound.vector() != nullptr && bound.vector()->shape().parts() > 0)
                return bound.vector()->shape().queues;
    return call.spare.empty() ? current_context().queue() : call.spare;
}

void prepare_vector(operand& captured, const call_operands& call, const queue_list& queues) {
    if (const auto pending = std::exchange(captured.pending, nullptr))
        return pending->prepare(captured, {queues, {}});
    const layout& own = captured.vector()->shape();
    if (own.parts() == 0) return;

    require_same_contexts("a lambda's vector", queues, own.queues);
    if (captured.reads == reading::any_item && own.parts() > 1)
        throw error("raw_pointer needs a vector on one device; in a lambda, index the vector itself");
    const bool is_replica = captured.reads == reading::own_partition;
    if (!is_replica && (own.parts() > 1 || is_operand_of(call, *captured.vector())))
        give_each_device_a_copy(captured);
    captured.reads = reading::any_copy;
}

} // namespace

void add_indexed_vector(const collector& into, const type_ref& item, const vector_storage& items) {
    into.add_pointer(item, items);
    into.operands.back().reads = reading::any_copy;
}

void add_lambda(const collector& into, std::shared_ptr<const callable> traced) {
    into.operands.push_back({.data = std::move(traced), .type = type_of<int>()});
}

void complete(term& lowered) {
    hasher functions;
    std::size_t captures = 0;
    bool has_lambdas = false;
    for (const operand& bound : lowered.operands) {
        if (const auto* traced = std::get_if<lambda_data>(&bound.data)) {
            functions.add((*traced)->function->id);
            captures += (*traced)->captures.operands.size();
            has_lambdas = true;
        }
    }
    if (!has_lambdas) return;

    const auto describe = [&] {
        const operand* next = lowered.operands.data();
        return with_calls(lowered.structure, next);
    };
    expr structure = memoised(describe, lowered.structure->id, functions.finish());

    std::vector<operand> all;
    all.reserve(lowered.operands.size() + captures);
    operand* next = lowered.operands.data();
    add_with_captures(*lowered.structure, next, all);
    lowered = {std::move(structure), std::move(all)};
}

void prepare_captures(callable& traced, const call_operands& call) {
    const queue_list& queues = queues_of(call);
    shared_call entered("a lambda", queues);
    if (entered) enter_term(entered, "lambda", traced.captures);
    for (operand& captured : traced.captures.operands)
        if (captured.is_pointer) prepare_vector(captured, call, queues);
}

} // namespace vex::detail
