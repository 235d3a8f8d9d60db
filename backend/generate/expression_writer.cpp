#include "generate/expression_writer.hpp"

#include "core/concat.hpp"
#include "generate/conversion.hpp"

#include <vexil/error.hpp>

namespace vex::detail {

std::string user_names::type(const type_info& described) {
    if (described.pointee) return concat(described.name, type(*described.pointee), "*");
    std::string spelled = user_.declare(described);
    if (described.kind != type_kind::record && described.kind != type_kind::opaque) return spelled;

    const auto [alias, is_new] = aliases_.emplace(spelled, concat("user_type", aliases_.size() + 1));
    if (is_new) user_.new_line() << "typedef " << spelled << " " << alias->second << ";";
    if (is_new && described.kind == type_kind::opaque)
        user_.new_line() << "typedef char " << alias->second << "_has_its_host_size[sizeof(" << spelled
                         << ") == " << described.size << " ? 1 : -1];";
    return alias->second;
}

std::string expression_writer::write_leaf(const std::string& index) {
    const slot& place = slots_[next_slot_];
    const std::string name = concat("arg", next_slot_++);
    if (source_ == item_source::pack && place.is_streamed()) return name + ".item[k]";
    if (place.leaf == node_kind::vector) return concat("io->", name, "[", index, "]");
    if (place.leaf == node_kind::position) return concat("(io->", name, " + (", index, "))");
    return "io->" + name;
}

std::string expression_writer::write(const expr_node& node, const std::string& index) {
    if (node.kind == node_kind::gather) {
        const std::string gathered_index = write(*node.children[0], index);
        return write(*node.children[1], gathered_index);
    }

    std::vector<std::string> parts;
    parts.reserve(node.children.size());
    for (const expr& child : node.children)
        parts.push_back(write(*child, index));
    const auto part_as = [&](std::size_t n, const type_info& wanted) {
        return spell_conversion(names_, {parts[n], *node.children[n]->type}, wanted, conversion::implicit);
    };

    switch (node.kind) {
    case node_kind::vector:
    case node_kind::scalar:
    case node_kind::position:
    case node_kind::pointer: return write_leaf(index);
    case node_kind::literal: return concat("((", names_.type(*node.type), ")", node.text, ")");
    case node_kind::prefix: return concat("(", node.text, parts[0], ")");
    case node_kind::postfix: return concat("(", parts[0], node.text, ")");
    case node_kind::infix: return concat("(", parts[0], " ", node.text, " ", parts[1], ")");
    case node_kind::subscript: return concat(parts[0], "[", parts[1], "]");
    case node_kind::select:
        return concat("(", parts[0], " != 0 ? ", part_as(1, *node.type), " : ", part_as(2, *node.type), ")");
    case node_kind::discard: return concat("((void)", parts[0], ", 0)");
    case node_kind::cast:
        return spell_conversion(names_, {parts[0], *node.children[0]->type}, *node.type, conversion::cast);
    case node_kind::call:
        for (std::size_t n = 0; n < parts.size(); ++n)
            parts[n] = part_as(n, *node.function->parameters[n].type);
        return concat(names_.function(node.function), "(", join(parts, ", "), ")");
    case node_kind::builtin: {
        // OpenCL's abs returns an unsigned type, and CUDA's does not.
        const std::string call = concat(node.text, "(", join(parts, ", "), ")");
        return node.text == "abs" ? concat("((", names_.type(*node.type), ")", call, ")") : call;
    }
    default: throw error("a tuple cannot be part of an expression");
    }
}

} // namespace vex::detail
