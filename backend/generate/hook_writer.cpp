#include "generate/hook_writer.hpp"

#include "core/concat.hpp"
#include "generate/conversion.hpp"
#include "generate/expression_writer.hpp"
#include "generate/operand_writer.hpp"

#include <algorithm>
#include <iterator>

namespace vex::detail {
namespace {

using ingredient = recipe::ingredient;

/// One value that a hook moves: the whole item, or a member of a tuple.
struct column {
    const expr_node& node;
    std::string member; ///< `.m0`, or nothing
};

std::vector<column> split_columns(const expr_node& node) {
    if (node.kind == node_kind::discard && node.children.empty()) return {};
    if (node.kind != node_kind::tuple) return {{node, ""}};
    std::vector<column> columns;
    columns.reserve(node.children.size());
    for (const expr& child : node.children)
        columns.push_back({*child, concat(".m", columns.size())});
    return columns;
}

class hook_writer {
public:
    hook_writer(const recipe& parts, backend::source_generator& user)
        : parts_(parts), names_(user), text_(dialect::opencl) {
        std::ranges::copy(parts.slots(), std::back_inserter(slots_));
    }

    std::string write() {
        const std::string operands = declare_operands(parts_, slots_, names_);
        for (const ingredient& part : parts_.ingredients()) {
            if (part.what == recipe::role::alias)
                line("typedef ", names_.type(*part.type), " ", part.name, ";");
            if (part.what == recipe::role::reader) write_reader(part);
            if (part.what == recipe::role::writer) write_writer(part);
            if (part.what == recipe::role::function) write_function(part);
            if (part.structure != nullptr) first_slot_ += part.structure->slots.size();
        }
        return concat(operands, helpers_.text(), text_.str(), "\n");
    }

private:
    template <class... Pieces>
    void line(const Pieces&... pieces) {
        text_.new_line() << concat(pieces...);
    }

    template <class... Pieces>
    void begin_hook(const Pieces&... signature) {
        text_.new_line().open(concat("DEVICE ", signature..., " {"));
    }

    expression_writer writer(item_source source) { return {names_, helpers_, slots_, first_slot_, source}; }

    void load_streamed_packs(const expr_node& node) {
        for (std::size_t n = first_slot_; n < first_slot_ + node.slots.size(); ++n) {
            if (!slots_[n].is_streamed()) continue;
            const std::string pack = pack_type(names_, *slots_[n].type);
            const std::size_t origin = n - slots_[n].repeats;
            line("const ", pack, " arg", n, " = ",
                 origin < n && origin >= first_slot_ ? concat("arg", origin, ";")
                                                     : concat("read_", pack, "(io->arg", n, " + i);"));
        }
    }

    /// The column's value, as it is stored in an `item`.
    std::string read_as(const type_info& item, const std::string& member, const expr_node& node,
                        expression_writer& from) {
        const type_info* stored = &item;
        for (const field_info& field : item.fields)
            if (member == "." + field.name) stored = field.type.get();
        return spell_conversion(names_, {from.write(node), *node.type}, *stored, conversion::implicit);
    }

    /// Writes statements about the current item, or about each item of the pack, after what they need.
    void write_statements(const expression_writer& from, const std::vector<std::string>& statements) {
        for (const std::string& needed : from.pack_locals())
            line(needed);
        const bool in_pack = from.source() == item_source::pack;
        const bool in_one_loop = in_pack && !from.locals().empty();
        if (in_one_loop) text_.open("FOR_EACH_IN_PACK(k) {");
        for (const std::string& needed : from.locals())
            line(needed);
        for (const std::string& statement : statements)
            line(in_pack && !in_one_loop ? "FOR_EACH_IN_PACK(k) " : "", statement);
        if (in_one_loop) text_.close("}");
    }

    void write_loads(const ingredient& part, item_source source, const char* item) {
        expression_writer from = writer(source);
        std::vector<std::string> statements;
        for (const auto& [node, member] : split_columns(*part.structure))
            statements.push_back(concat(item, member, " = ", read_as(*part.type, member, node, from), ";"));
        write_statements(from, statements);
    }

    void write_reader(const ingredient& part) {
        const std::string type = names_.type(*part.type);

        begin_hook(type, " load_", part.name, "(const operands* io, index_t i)");
        line(type, " item;");
        write_loads(part, item_source::memory, "item");
        line("return item;");
        text_.close("}");

        begin_hook("void load_", part.name, "_pack(const operands* io, index_t i, ", type, "* items)");
        load_streamed_packs(*part.structure);
        write_loads(part, item_source::pack, "items[k]");
        text_.close("}");
    }

    void write_writer(const ingredient& part) {
        const std::string type = names_.type(*part.type);
        const std::vector<column> columns = split_columns(*part.structure);

        begin_hook("void store_", part.name, "(const operands* io, index_t i, ", type, " item)");
        expression_writer single = writer(item_source::memory);
        std::vector<std::string> stores;
        stores.reserve(columns.size());
        for (const auto& [node, member] : columns)
            stores.push_back(concat(single.write(node), " = item", member, ";"));
        write_statements(single, stores);
        text_.close("}");

        begin_hook("void store_", part.name, "_pack(const operands* io, index_t i, const ", type, "* items)");
        load_streamed_packs(*part.structure);
        write_pack_stores(columns);
        text_.close("}");
    }

    void write_pack_stores(const std::vector<column>& columns) {
        expression_writer packed = writer(item_source::pack);
        std::vector<std::string> stores;
        std::size_t n = first_slot_;
        for (const auto& [node, member] : columns) {
            const std::string target = packed.write(node);
            if (node.kind == node_kind::vector) {
                const std::string pack = pack_type(names_, *node.type);
                line(pack, " arg", n, ";");
                line("FOR_EACH_IN_PACK(k) arg", n, ".item[k] = items[k]", member, ";");
                line("write_", pack, "(io->arg", n, " + i, &arg", n, ");");
            } else {
                stores.push_back(concat(target, " = items[k]", member, ";"));
            }
            n += node.slots.size();
        }
        write_statements(packed, stores);
    }

    void write_function(const ingredient& part) {
        std::vector<std::string> arguments;
        for (const char* side : {"a", "b"}) {
            if (part.function->parameters.size() == 2)
                arguments.emplace_back(side);
            else
                for (const field_info& member : part.type->fields)
                    arguments.push_back(concat(side, ".", member.name));
        }
        const std::string type = names_.type(*part.type);
        begin_hook(names_.type(*part.function->result), " ", part.name, "(", type, " a, ", type, " b)");
        const function_ref borrowed(function_ref(), part.function);
        line("return ", names_.function(borrowed), "(", join(arguments, ", "), ");");
        text_.close("}");
    }

    const recipe& parts_;
    std::vector<slot> slots_;
    user_names names_;
    helper_functions helpers_;
    backend::source_generator text_;
    std::size_t first_slot_ = 0;
};

} // namespace

std::string write_hooks(const recipe& parts, backend::source_generator& user) {
    return hook_writer(parts, user).write();
}

} // namespace vex::detail
