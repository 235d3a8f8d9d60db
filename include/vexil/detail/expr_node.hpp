// The structure of an expression: everything that its kernel text depends on, and none of its data.
#pragma once

#include <vexil/detail/function_info.hpp>
#include <vexil/detail/type_info.hpp>

#include <memory>
#include <string>
#include <vector>

namespace vex::detail {

struct expr_node;
using expr = std::shared_ptr<const expr_node>;

enum class node_kind {
    // Leaves that take one operand each.
    vector,   ///< the item at the current index
    scalar,   ///< a kernel argument
    position, ///< the current index in the whole vector, plus an offset
    pointer,  ///< the address of a vector's first item
    // Nodes that take none of their own.
    literal,
    prefix,
    postfix,
    infix,
    subscript,
    select, ///< condition, then, else
    cast,
    builtin,
    call,
    gather, ///< the second child, at the index that the first one gives
    discard, ///< evaluates its child for its effects, and is 0; without a child, a target that stores nothing
    tuple
};

/// A place where an expression takes an operand. Slots are ordered as the leaves are, left to right, and
/// that one order fixes both the kernel's parameters and its arguments.
struct slot {
    node_kind leaf;
    const type_info* type;   ///< of the item or the scalar; the leaf owns it
    bool gathered = false;   ///< under a gather, so used at another item's index
    bool addressed = false;  ///< assigned to, incremented, or has its address taken
    std::size_t repeats = 0; ///< if not 0, the slot that many before has the same vector, and loads for both

    bool takes_buffer() const { return leaf == node_kind::vector || leaf == node_kind::pointer; }

    /// Item i is read for index i and for nothing else, so wide loads and prefetches apply.
    bool is_streamed() const { return leaf == node_kind::vector && !gathered && !addressed; }
};

struct expr_node {
    node_kind kind;
    type_ref type;
    std::string text{}; ///< the operator, the built-in's name or the literal
    function_ref function{};
    std::vector<expr> children{};

    std::vector<slot> slots{};        ///< of the whole subtree
    std::vector<slot> target_slots{}; ///< the same if it is stored to, with those written marked as addressed
    unsigned calls = 0;               ///< function calls in the subtree: a measure of its cost
    bool has_effects = false;         ///< it increments something, or gives a function an address to write to
    bool takes_address = false;       ///< the subtree has an `&`
    digest id{};
};

expr make_leaf(node_kind kind, const type_ref& type);
expr make_node(node_kind kind, type_ref type, std::string text, std::vector<expr> children);
expr make_call(const function_ref& function, type_ref result, std::vector<expr> arguments);
expr make_tuple(std::vector<expr> members);

/// A constant that is written into the kernel text. `value` points to an object of the arithmetic `type`.
expr make_literal(type_ref type, const void* value);

} // namespace vex::detail
