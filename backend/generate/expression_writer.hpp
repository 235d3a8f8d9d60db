// Spells expressions as device code. Operand n of a program is `io->argN`.
#pragma once

#include <vexil/backend/source_generator.hpp>
#include <vexil/detail/expr_node.hpp>

#include <map>
#include <span>
#include <string>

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
    expression_writer(user_names& names, std::span<const slot> slots, std::size_t first_slot,
                      item_source source)
        : names_(names), slots_(slots), next_slot_(first_slot), source_(source) {}

    /// Successive calls take successive slots.
    std::string write(const expr_node& node) {
        return write(node, source_ == item_source::pack ? "i + k" : "i");
    }

private:
    std::string write(const expr_node& node, const std::string& index);
    std::string write_leaf(const std::string& index);

    user_names& names_;
    std::span<const slot> slots_;
    std::size_t next_slot_;
    item_source source_;
};

} // namespace vex::detail
