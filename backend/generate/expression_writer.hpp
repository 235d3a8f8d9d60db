// Spells expressions as device code. Operand n of a program is `io->argN`.
#pragma once

#include "generate/helper_functions.hpp"

#include <vexil/backend/source_generator.hpp>
#include <vexil/detail/expr_node.hpp>

#include <map>
#include <span>
#include <string>
#include <vector>

namespace vex::detail {

/// Gives the library's part of a program safe names for the user's types and functions, whose definitions go
/// into the user's part.
class user_names {
public:
    explicit user_names(backend::source_generator& user) : user_(user) {}

    std::string type(const type_info& described);
    std::string function(const function_ref& described) { return user_.define(described); }

private:
    backend::source_generator& user_;
    std::map<std::string, std::string> aliases_;
};

/// Where the items of streamed vectors come from.
enum class item_source {
    memory, ///< `io->argN[i]`
    pack    ///< `argN.item[k]`, loaded beforehand; the index is `i + k`
};

class expression_writer {
public:
    /// `slots` are those of the whole program; the expression's begin at `first_slot`.
    expression_writer(user_names& names, helper_functions& helpers, std::span<const slot> slots,
                      std::size_t first_slot, item_source source)
        : names_(names), helpers_(helpers), slots_(slots), next_slot_(first_slot), source_(source) {}

    /// Successive calls take successive slots, and share their temporaries.
    std::string write(const expr_node& node) {
        return write(node, {.text = source_ == item_source::pack ? "i + k" : "i", .is_own = true});
    }

    item_source source() const { return source_; }

    /// The statements that must precede what was written: once for a pack, and then once for each item.
    const std::vector<std::string>& pack_locals() const { return pack_locals_; }
    const std::vector<std::string>& locals() const { return locals_; }

private:
    struct item_index {
        std::string text;
        bool is_own = false; ///< the one that the locals are for
        bool has_effects = false;
    };

    std::string write(const expr_node& node, const item_index& at);
    std::string write_operation(const expr_node& node, const item_index& at);
    std::string write_leaf(const std::string& index);
    std::string write_as_function(const expr_node& node);
    std::string write_temporary(const expr_node& node, const item_index& at);
    std::string write_fold(const expr_node& node, const item_index& at);
    std::string write_stencil(const expr_node& node, const item_index& at);

    user_names& names_;
    helper_functions& helpers_;
    std::span<const slot> slots_;
    std::size_t next_slot_;
    item_source source_;
    std::vector<std::string> pack_locals_;
    std::vector<std::string> locals_;
    std::map<std::string, std::string> temporaries_; ///< their names, by structure and data
};

} // namespace vex::detail
