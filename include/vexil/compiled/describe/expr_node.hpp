// The structure of an expression: everything that its kernel text depends on, and none of its data.
//
// A slot is a place where an expression takes an operand. A node knows only how many slots it has, and deals
// them out to its children in order. Nodes are immutable, so expressions share them.
#pragma once

#include <vexil/compiled/describe/function_info.hpp>
#include <vexil/compiled/describe/type_info.hpp>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace vex::detail {

struct expr_node;
using expr = std::shared_ptr<const expr_node>;

enum class node_kind {
    // Leaves with one slot.
    vector,   ///< the item at the current index
    scalar,   ///< a kernel argument
    position, ///< the current index in the whole vector, plus an offset
    pointer,  ///< the address of a vector's first item
    lambda,   ///< a function that is known only in each call, and its captures; it is `applied`
    constant, ///< a small number that is written into the text, so that each value has a kernel of its own
    // Leaves with none.
    literal,
    parameter, ///< a value that an `applied` node, or else the kernel, supplies
    variable,  ///< an item of a kernel's variable, as its text says; `[k]` is one for each item of a pack
    // Nodes with children.
    prefix,
    postfix,
    infix,
    subscript,
    select, ///< condition, then, else
    cast,
    builtin,
    call,
    gather,        ///< index, source and, if the index is to be checked, the size of the source
    unchecked,     ///< its child, which is promised to be a valid index
    checked_items, ///< its function of a pointer, the size of that vector, and where to report a bad index
    widened,       ///< its child, a sum of a wider type, whose digits are kept on the way to the output
    temporary,     ///< its child, which is evaluated once however often the node appears
    applied,       ///< its first child, whose parameters are the others
    routine,       ///< what a kernel file makes of its children
    discard, ///< evaluates its child for its effects, and is 0; without a child, a target that stores nothing
    tuple
};

/// A kind of node whose device code is a file. The file defines `NAMED(item)(io, i)`, which returns a
/// RESULT_T, and `NAMED(pack)(io, i, results)`. It sees the node's function as FUNCTION, and each child as a
/// macro. The first child is a vector that is read around the current index, through SOURCE_ADDRESS and
/// READ_SOURCE_PACK(i).
struct routine {
    const char* file;

    /// A name such as `SOURCE(i)` gives the child at any index, and one such as `WIDTH` a child that needs
    /// none.
    std::vector<std::string> children;
};

struct expr_node {
    node_kind kind;
    type_ref type;
    std::string
        text{}; ///< the operator, the built-in's name, the literal, or a temporary's or parameter's number
    function_ref function{};
    const routine* code = nullptr;
    std::vector<expr> children{};

    /// If children share operands: for each slot of each child in turn, the slot of this node that fills it.
    std::vector<std::uint32_t> wiring{};

    // These sum up the subtree.
    std::size_t slots = 0;
    unsigned calls = 0;         ///< of functions: a measure of its cost
    bool has_effects = false;   ///< it increments something, or gives a function an address to write to
    bool must_run_once = false; ///< the effects are known to add up: it has an atomic, `++` or `--`
    bool takes_address = false; ///< it has an `&`
    bool has_locals = false;    ///< it has a value that is used more than once
    bool has_wide_sums = false; ///< it has a node of the kind `widened`
    bool checks_indices = false;
    bool is_provisional = false; ///< its final form depends on its operands
    digest id{};

    /// Whether it is `p[i]` or `*p`.
    bool dereferences() const {
        return kind == node_kind::subscript || (kind == node_kind::prefix && text == "*");
    }
};

/// Fills in what sums up the subtree.
expr make_node(expr_node parts);

expr make_leaf(node_kind kind, const type_ref& type);
expr make_node(node_kind kind, type_ref type, std::string text, std::vector<expr> children);
expr make_call(const function_ref& function, type_ref result, std::vector<expr> arguments);
expr make_tuple(std::vector<expr> members);
expr make_parameter(const type_ref& type, std::size_t number);

/// A constant that is written into the kernel text. `value` points to an object of the arithmetic `type`.
expr make_literal(type_ref type, const void* value);

/// What an item of a vector, however it is reached, is taken from.
struct item_origin {
    const expr_node* leaf = nullptr; ///< a vector or a pointer; null if the node is no such item
    std::size_t slot = 0;            ///< the leaf's, among the node's
    bool is_checked = false;         ///< it is at an offset from a pointer that nobody has vouched for
    bool may_repeat = false;         ///< it goes through an index that may be the same for two items
};

item_origin origin_of(const expr_node& item);

/// The type in which to add up items that are stored in an `output`. Integers stay integers, so that dividing
/// their sum means what it did.
type_ref accumulator_for(const type_ref& item, const type_info& output);

/// The type in which to keep a value on its way to an `output`, so that the sums in it lose no digits.
type_ref width_for(const expr_node& value, const type_info& output);

} // namespace vex::detail
