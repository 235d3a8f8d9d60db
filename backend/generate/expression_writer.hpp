// Spells expressions as device code.
#pragma once

#include "generate/program_hooks.hpp"

#include <map>
#include <string>
#include <vector>

namespace vex::detail {

/// A node, and for each of its slots the number of the program's operand that fills it.
struct placed_node {
    const expr_node& node;
    std::vector<std::size_t> slots;

    const expr_node* operator->() const { return &node; }
    placed_node child(std::size_t number) const;

    /// The same for nodes that have the same value.
    std::string key() const;
};

/// Where the items of vectors come from, when they are read at the hook's own index.
enum class item_source {
    memory, ///< `io->argN[i]`
    pack    ///< `argN.item[k]`, loaded beforehand; the index is `i + k`
};

/// Writes the expressions of one function. They share the values that they have in common.
class expression_writer {
public:
    expression_writer(program_hooks& program, item_source source) : program_(program), source_(source) {}

    /// The value at the hook's own index, as it is stored in an `output`.
    std::string read(const placed_node& value, const type_info& output);

    /// What to assign to, for the same index.
    std::string target(const placed_node& item);

    item_source source() const { return source_; }

    /// The statements that must precede what was written: once for a pack, and then once for each item.
    const std::vector<std::string>& pack_locals() const { return pack_locals_; }
    const std::vector<std::string>& locals() const { return locals_; }

private:
    /// Where a node stands.
    struct setting {
        std::string index;
        bool is_own_index = false; ///< the one that the locals are for
        bool is_in_step = false;   ///< it is also that of the hook
        bool index_has_effects = false;
        bool shares_values = false; ///< a node above it has children with common operands
        bool is_optional = false;   ///< it may go unevaluated
        bool is_written = false;    ///< the node is an item that may be stored to
        bool keeps_width = false;   ///< a number of a wider type than the node's would do
        std::vector<std::string> parameters{};

        /// That of an operand, whose value alone is wanted.
        setting inner() const;
        setting at(std::string other_index, bool has_effects) const;
    };

    setting own_setting() const;
    std::string write(const placed_node& value, const setting& where);
    std::string write_as(const placed_node& value, const setting& where, const type_info& wanted,
                         conversion kind);
    std::string write_node(const placed_node& value, const setting& where);
    std::string write_leaf(const placed_node& leaf, const setting& where);
    std::string write_mapped(const placed_node& leaf, const setting& where);
    std::string write_operator(const placed_node& value, const setting& where);
    std::string write_call(const placed_node& call, const setting& where);
    std::string call_in_eights(const placed_node& call, const type_info& type, const std::string& argument,
                               const setting& where);
    std::string write_gather(const placed_node& gather, const setting& where);
    std::string write_offset(const placed_node& address, const setting& where);
    std::string write_dereference(const placed_node& item, const setting& where);
    std::string write_routine(const placed_node& value, const setting& where);

    /// The name of a function `(io, i)` that gives the value at any index.
    std::string function_for(const placed_node& value, const type_info& wanted);

    /// The item at `index` if that is below `size`, and else one that belongs to no vector. `item` spells it
    /// for the index `i`, and the key stands for what it spells.
    std::string guarded_item(const std::string& key, std::size_t slot, const std::string& index,
                             const std::string& size,
                             const std::function<std::string(expression_writer&)>& item);

    std::string define_routine(const placed_node& value, const std::string& name);
    type_ref width_of(const expr_node& value) const;

    program_hooks& program_;
    item_source source_;
    const type_info* output_ = nullptr;
    std::vector<std::string> pack_locals_;
    std::vector<std::string> locals_;
    std::map<std::string, std::string> named_; ///< the locals' names, by key
};

} // namespace vex::detail
