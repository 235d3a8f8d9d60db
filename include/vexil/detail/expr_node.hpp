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
    gather,    ///< the second child, at the index that the first one gives
    temporary, ///< its child, which is evaluated once however often the node appears
    fold,      ///< first index, axes, initial value, source: folds the items of the source along the axes
    stencil,   ///< source, halo, frame, weights; or the first three, and a function of the window
    discard, ///< evaluates its child for its effects, and is 0; without a child, a target that stores nothing
    tuple
};

/// What sets a slot apart from others with its kind of leaf.
enum class slot_role {
    plain,
    view_position,  ///< its length is the size of a view, and the next slot is the view's slice
    sliced,         ///< a vector that is the whole source of the view in the two slots before
    stencil_source, ///< a vector that is read around the current index
    halo,           ///< a pointer to the items of the slot before that lie just outside the partition
    table,          ///< a pointer to items of which each partition has a copy
    edge_source,    ///< vertices' items, and the slot before says which one each edge leaves
    edge_target,    ///< the same for the one that it enters
    constant        ///< a pointer into constant memory
};

/// The items that a stencil reads for one result.
struct window {
    unsigned width = 0;
    unsigned before = 0; ///< how many of them precede the current item
};

/// A place where an expression takes an operand. Slots are ordered as the leaves are, left to right, and
/// that one order fixes both the kernel's parameters and its arguments.
struct slot {
    node_kind leaf;
    const type_info* type;   ///< of the item or the scalar; the leaf owns it
    bool gathered = false;   ///< under a gather, so used at another item's index
    bool folded = false;     ///< under a fold, which reads nothing of an empty source
    bool addressed = false;  ///< assigned to, incremented, or has its address taken
    std::size_t repeats = 0; ///< if not 0, the slot that many before has the same data, and serves for both
    std::size_t tag = 0;     ///< if not 0, it may repeat a slot with the same tag
    slot_role role = slot_role::plain;
    window around{}; ///< of a stencil's source; empty if the kernel learns it from the frame

    bool takes_buffer() const { return leaf == node_kind::vector || leaf == node_kind::pointer; }

    /// Item i is read for index i and for nothing else, so wide loads and prefetches apply.
    bool is_streamed() const {
        return leaf == node_kind::vector && !gathered && !addressed && role == slot_role::plain;
    }
};

struct expr_node {
    node_kind kind;
    type_ref type;
    std::string text{}; ///< the operator, the built-in's name, the literal or the temporary's number
    function_ref function{};
    std::vector<expr> children{};

    std::vector<slot> slots{};        ///< of the whole subtree
    std::vector<slot> target_slots{}; ///< the same if it is stored to, with those written marked as addressed
    unsigned calls = 0;               ///< function calls in the subtree: a measure of its cost
    bool has_effects = false;         ///< it increments something, or gives a function an address to write to
    bool must_run_once = false;       ///< the effects are known to add up: it has an atomic, `++` or `--`
    bool takes_address = false;       ///< the subtree has an `&`
    bool has_temporaries = false;
    bool has_folds = false;
    bool adapts_to_data = false; ///< it has tags or stencils, so that `specialise` has work to do
    digest id{};
};

expr make_leaf(node_kind kind, const type_ref& type);
expr make_leaf(node_kind kind, const type_ref& type, slot_role role, window around = {});
expr make_node(node_kind kind, type_ref type, std::string text, std::vector<expr> children);
expr make_call(const function_ref& function, type_ref result, std::vector<expr> arguments);
expr make_tuple(std::vector<expr> members);

/// A fold or a stencil.
expr make_loop(node_kind kind, type_ref type, function_ref function, std::vector<expr> children);

/// The same expression, whose slots may repeat those of another that has the same number.
expr make_tagged(std::size_t number, const expr& value);
expr make_temporary(std::size_t number, const expr& value);

/// A constant that is written into the kernel text. `value` points to an object of the arithmetic `type`.
expr make_literal(type_ref type, const void* value);

} // namespace vex::detail
