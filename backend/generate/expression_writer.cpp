#include "generate/expression_writer.hpp"

#include "core/concat.hpp"
#include "generate/conversion.hpp"
#include "generate/fold_writer.hpp"
#include "generate/stencil_writer.hpp"

#include <vexil/error.hpp>

namespace vex::detail {
namespace {

bool is_storable(const expr_node& node) {
    return node.kind == node_kind::vector || node.kind == node_kind::gather ||
           node.kind == node_kind::subscript || (node.kind == node_kind::prefix && node.text == "*");
}

} // namespace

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

std::string expression_writer::write(const expr_node& node, const item_index& at) {
    // An index is pasted into each leaf, unless that would repeat its effects or lose the node its locals.
    if (!at.is_own && (node.has_temporaries || at.has_effects) && !is_storable(node))
        return concat(write_as_function(node), "(io, ", at.text, ")");

    switch (node.kind) {
    case node_kind::gather: {
        const expr_node& index = *node.children[0];
        const item_index gathered{.text = write(index, at),
                                  .has_effects = at.has_effects || index.has_effects};
        return write(*node.children[1], gathered);
    }
    case node_kind::temporary: return write_temporary(node, at);
    case node_kind::fold: return write_fold(node, at);
    case node_kind::stencil: return write_stencil(node, at);
    default: return write_operation(node, at);
    }
}

std::string expression_writer::write_as_function(const expr_node& node) {
    expression_writer inner(names_, helpers_, slots_, next_slot_, item_source::memory);
    const std::string value = inner.write(node);
    next_slot_ = inner.next_slot_;
    inner.locals_.push_back(concat("return ", value, ";"));
    return helpers_.define("item_at", concat("DEVICE ", names_.type(*node.type),
                                             " $NAME(const operands* io, index_t i) {\n    ",
                                             join(inner.locals_, "\n    "), "\n}\n"));
}

std::string expression_writer::write_temporary(const expr_node& node, const item_index& at) {
    std::string key = node.id.hex();
    for (std::size_t n = next_slot_; n < next_slot_ + node.slots.size(); ++n)
        key += concat(" ", n - slots_[n].repeats);
    if (const auto known = temporaries_.find(key); known != temporaries_.end()) {
        next_slot_ += node.slots.size();
        return known->second;
    }

    const std::string value = write(*node.children[0], at);
    const std::string name = concat("temporary", temporaries_.size());
    locals_.push_back(concat(names_.type(*node.type), " ", name, " = ", value, ";"));
    return temporaries_[key] = name;
}

std::string expression_writer::write_fold(const expr_node& node, const item_index& at) {
    const std::string first = write(*node.children[0], at);
    const fold_text fold{.type = names_.type(*node.type),
                         .slice = write(*node.children[1], at),
                         .initial = write(*node.children[2], at),
                         .item = write(*node.children[3], {.text = "j"}),
                         .op = names_.function(node.function)};
    return concat(helpers_.define("fold", fold_helper(node, fold)), "(io, ", first, ")");
}

std::string expression_writer::write_stencil(const expr_node& node, const item_index& at) {
    const stencil_text stencil{.type = names_.type(*node.type),
                               .is_number = node.type->is_arithmetic(),
                               .first_slot = next_slot_,
                               .around = slots_[next_slot_].around,
                               .function = node.function ? names_.function(node.function) : ""};
    next_slot_ += node.slots.size();
    const std::string helper = helpers_.define("stencil", stencil_helpers(stencil));
    if (source_ == item_source::memory || !at.is_own) return concat(helper, "(io, ", at.text, ")");

    pack_locals_.push_back(concat(stencil.type, " ", helper, "_items[PACK];"));
    pack_locals_.push_back(concat(helper, "_pack(io, i, ", helper, "_items);"));
    return helper + "_items[k]";
}

std::string expression_writer::write_operation(const expr_node& node, const item_index& at) {
    std::vector<std::string> parts;
    parts.reserve(node.children.size());
    for (const expr& child : node.children)
        parts.push_back(write(*child, at));
    const auto part_as = [&](std::size_t n, const type_info& wanted) {
        return spell_conversion(names_, {parts[n], *node.children[n]->type}, wanted, conversion::implicit);
    };

    switch (node.kind) {
    case node_kind::vector:
    case node_kind::scalar:
    case node_kind::position:
    case node_kind::pointer: return write_leaf(at.text);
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
